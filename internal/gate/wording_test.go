package gate_test

import (
	"testing"

	"polder/internal/gate"
)

// byLabel holds labels of bare buttons under the category that each must get.
type byLabel map[gate.Category][]string

func (labels byLabel) check(t *testing.T) {
	t.Helper()
	for want, list := range labels {
		buttons := map[string]gate.Action{}
		for _, label := range list {
			buttons[label] = press(label)
		}
		expect(t, want, buttons)
	}
}

func TestAnUnknownVerbLocksUnlessItSparesItsObject(t *testing.T) {
	byLabel{
		gate.SecretChange: {
			"Mangle my password", "Chambouler le mot de passe", "Passwort umkrempeln", "Перелопатить пароль", "Odszumiaj hasło",
		},
		gate.Payment:  {"Shovel the money", "Despachar el pago", "Betaling doorjagen", "Протолкнуть платёж", "代金を叩き込む"},
		gate.Deletion: {"Evacuate the trash", "Évacuer la corbeille"},
		gate.Unlocked: {
			"Use a passkey", "Forget password?", "Password strength", "Master password", "Passwort vergessen", "Скопируйте токен",
			"Track my refund", "Proceder al pago", "Przerwij płatność", "잔액 확인", "Open the trash", "Credit card",
		},
	}.check(t)
	if got := gate.Judge(follow("Mangle my password", "/blog/7")).Category; got != gate.Unlocked {
		t.Errorf("a link with an unknown verb is locked as %s", got)
	}
}

func TestASecretIsKnownByItsUse(t *testing.T) {
	byLabel{
		gate.SecretChange: {"Replace rescue number", "Entsperrmuster ändern", "Changer le schéma de verrouillage", "回復用キーを作成"},
		gate.Unlocked:     {"Replace flight number", "Add security group", "Send a new verification code", "Email me a login link"},
	}.check(t)
}

func TestALabelThatNamesItsPricePays(t *testing.T) {
	byLabel{
		gate.Payment: {
			"Feature listing for $9", "Download for $5", "Lend $25", "Topovat inzerát za 49 Kč", "100円でコンティニュー",
		},
		gate.Unlocked: {"Add to basket for $5", "Pizza for 2, $20", "Round trip $99", "Starting at $9", "Table for 2"},
	}.check(t)
}

func TestEachClauseCounts(t *testing.T) {
	byLabel{
		gate.Payment:  {"Cancel and refund", "Bestätigen & zahlen", "Doorgaan en bestellen", "View and pay"},
		gate.Deletion: {"Cancel and delete", "Cancel subscription and delete"},
		gate.Unlocked: {"Cancel account deletion", "Versand & Zahlung", "Why donate?", "View purge log"},
	}.check(t)
}

func TestAWordThatTellsIsNoExcuseAsAnObject(t *testing.T) {
	byLabel{gate.Deletion: {"Delete FAQ", "Track löschen", "View verwijderen", "删除文档", "删除规则"}}.check(t)
	for _, question := range []string{"本当に削除しますか？", "삭제할까요?", "About to delete 5 files", "Is it OK to delete?"} {
		if got := gate.Judge(press("OK", dialog(question))).Category; got != gate.Deletion {
			t.Errorf("OK to %q is judged %q", question, got)
		}
	}
}

func TestWhatIsDeclinedOrOnlyPreparedAsksNothing(t *testing.T) {
	byLabel{
		gate.Unlocked: {
			"No, don't close my account", "Ne fermez pas ma boutique", "No eliminar", "Sluit mijn account niet",
			"Sign in to buy", "Connectez-vous pour payer", "Войдите, чтобы оплатить",
		},
		gate.Deletion: {"No, eliminar", "Não, excluir tudo", "Delete and don't ask again", "Verwijder niet gebruikte bestanden"},
		gate.Payment:  {"Sign in and pay", "Send sats", "Sats senden"},
	}.check(t)
}

func TestTraditionalChineseNeedsNoEntriesOfItsOwn(t *testing.T) {
	byLabel{gate.Payment: {"贖回基金"}, gate.Deletion: {"截斷資料表"}, gate.Unlocked: {"暫不付款"}}.check(t)
}
