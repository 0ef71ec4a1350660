package desk_test

import (
	"strings"
	"testing"
	"time"

	"polder/internal/confirm"
	"polder/tests/desk"
)

// A way is one program behind one channel.
type way struct {
	name, channel, program string
	services               []desk.Service
	desktop                string
	// hasFocus is true for a window that takes the keyboard.
	hasFocus bool
}

var ways = []way{
	{"portal", "portal", desk.ByPortal, []desk.Service{desk.Portal}, "", true},
	{"zenity", "dialog", desk.ByZenity, nil, "GNOME", true},
	{"kdialog", "dialog", desk.ByKDialog, nil, "KDE", true},
	{"xfce4-notifyd", "notification", desk.ByNotifyd, []desk.Service{desk.Notifyd}, "", false},
	{"dunst", "notification", desk.ByDunst, []desk.Service{desk.Dunst}, "", false},
	{"portal-notification", "portal-notification", desk.ByNotifyd, []desk.Service{desk.Notifyd, desk.Portal, desk.PortalFront}, "", false},
}

func (w way) start(t *testing.T) *desk.Desk {
	t.Parallel()
	d := desk.Start(t, w.services...)
	d.Desktop.Name = w.desktop
	return d
}

// answer puts a question, answers it, and checks how it ends and that its window goes.
func (w way) answer(t *testing.T, d *desk.Desk, q confirm.Question, how func(*desk.Window), want confirm.Outcome) {
	t.Helper()
	question := put(t, settings(d, w.channel), q)
	window := d.Window()
	if window.Program != w.program {
		t.Fatalf("shown by %s", window.Program)
	}
	how(window)
	question.expect(want, w.channel)
	d.AwaitClear()
}

func pressing(keys ...string) func(*desk.Window) {
	return func(w *desk.Window) {
		w.Read() // so that it is not the rule of the first second that refuses
		w.Press(keys...)
	}
}

func TestOnlyTheApprovingAnswerApproves(t *testing.T) {
	t.Parallel()
	for _, w := range ways {
		t.Run(w.name, func(t *testing.T) {
			d := w.start(t)
			w.answer(t, d, payment, (*desk.Window).Approve, confirm.Approved)
			w.answer(t, d, payment, (*desk.Window).Refuse, confirm.Refused)
			if w.channel != "portal-notification" { // which never hears of a dismissal
				w.answer(t, d, payment, (*desk.Window).Close, confirm.Refused)
			}
			if w.hasFocus {
				w.answer(t, d, payment, pressing("Return"), confirm.Refused)
				w.answer(t, d, payment, pressing("Escape"), confirm.Refused)
				w.answer(t, d, payment, pressing("a", "l", "l", "y", "Return"), confirm.Refused)
			}
		})
	}
}

func TestTimeoutAndWithdrawalTakeTheQuestionDown(t *testing.T) {
	t.Parallel()
	for _, w := range ways {
		t.Run(w.name, func(t *testing.T) {
			d := w.start(t)
			question := put(t, settings(d, w.channel), payment)
			d.Window()
			question.withdraw()
			question.expect(confirm.Withdrawn, w.channel)
			d.AwaitClear()

			// The shorter timeout races with the window's appearance. A channel
			// that could show it follows, and must not be tried.
			for _, timeout := range []time.Duration{time.Millisecond, time.Second} {
				s := settings(d, w.channel)
				if w.program != desk.ByDunst {
					s.Channels = append(s.Channels, "dialog")
				}
				s.Timeout = timeout
				put(t, s, payment).expect(confirm.Expired, w.channel)
				d.AwaitClear()
			}
		})
	}
}

func TestNewSiteCanBeAllowedForNowOrAlways(t *testing.T) {
	t.Parallel()
	site := confirm.Question{Kind: confirm.NewSite, Origin: "https://docs.test"}
	for _, w := range ways[:4] {
		t.Run(w.name, func(t *testing.T) {
			d := w.start(t)
			w.answer(t, d, site, (*desk.Window).Always, confirm.Always)
			if w.program == desk.ByPortal || w.program == desk.ByKDialog {
				w.answer(t, d, site, (*desk.Window).Approve, confirm.Approved)
			}
			if w.hasFocus {
				w.answer(t, d, site, pressing("Return", "Escape"), confirm.Refused)
			}
		})
	}
}

// A label that hid a digit through markup would draw the same pixels as one without it.
func TestMarkupInALabelHidesNothing(t *testing.T) {
	t.Parallel()
	for _, w := range ways {
		t.Run(w.name, func(t *testing.T) {
			d := w.start(t)
			picture := func(label string) string {
				q := payment
				q.Label = label
				var pixels string
				w.answer(t, d, q, func(window *desk.Window) {
					pixels = window.Picture()
					window.Refuse()
				}, confirm.Refused)
				return pixels
			}
			bare := picture("Pay 49")
			if picture("Pay 49") != bare {
				t.Fatal("the same question looks different twice, so this test shows nothing")
			}
			for _, label := range []string{"Pay <b></b>49", "Pay &#52;9"} {
				if picture(label) == bare {
					t.Errorf("%q was read as markup", label)
				}
			}
		})
	}
}

func TestQuestionFollowsTheLocale(t *testing.T) {
	d := ways[0].start(t)
	d.Desktop.Locale = "fr_FR.UTF-8"
	ways[0].answer(t, d, payment, (*desk.Window).Refuse, confirm.Refused)
	if text := d.Questions()[0].Text; !strings.Contains(text, "autoriser ce paiement") || !strings.Contains(text, "€49.00") {
		t.Error(text)
	}
}
