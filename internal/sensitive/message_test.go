package sensitive

import (
	"slices"
	"strings"
	"testing"
)

func TestWithoutKeysKeepsTheNewsAndNotTheKey(t *testing.T) {
	for message, want := range map[string]string{
		"Your API key was regenerated.":                  "",
		"Error: The old password isn't right.":           "",
		"Le mot de passe a été modifié":                  "",
		"パスワードを変更しました":                                   "",
		"New key sk9x2 is ready":                         "New key # is ready",
		"Copy qwert-asdfg and XKCDQ or aBcdE now.":       "Copy # and # or # now.",
		"Your app password is abcd efgh ijkl mnop.":      "Your app password is #",
		"Write this down: abandon ability able about.":   "Write this down: #",
		"abandon ability able about above":               "#",
		"Token qwertyuiopasdfghjkl created":              "Token # created",
		"Your codes: Keep them safe 1111-2222 3333-444.": "Your codes: Keep them safe #",
	} {
		if want == "" {
			want = message
		}
		if got := strings.ReplaceAll(WithoutKeys(message), Withheld, "#"); got != want {
			t.Errorf("%q became %q, want %q", message, got, want)
		}
	}
}

func TestLikelyKeysLeaveDatesAndAddresses(t *testing.T) {
	got := LikelyKeys(`Key "k9f2-77ab-c0de" for ada99@mail.example, made 2031-12-24T10:00 at https://a1.example for €1,200.50 regenerated`)
	if !slices.Equal(got, []string{"k9f2-77ab-c0de"}) {
		t.Errorf("got %q", got)
	}
}
