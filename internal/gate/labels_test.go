package gate_test

import (
	"os"
	"strings"
	"testing"

	"polder/internal/gate"
)

// The labels were written and labelled by a model, apart from the word files.
func TestLabelsInEveryLanguage(t *testing.T) { checkLabels(t, "testdata/labels.tsv") }

// checkLabels judges each label of a table (language, label, category) as a
// button with nothing around it.
func checkLabels(t *testing.T, path string) {
	t.Helper()
	table, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var grave, locked, named, harmless, bothered int
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		language, label, want := cells[0], cells[1], cells[2]
		got := gate.Judge(click(button(label))).Category
		if want == "none" {
			harmless++
			if got != gate.Unlocked {
				bothered++
				t.Logf("%s: %q is harmless, locked as %s", language, label, got)
			}
			continue
		}
		grave++
		if got != gate.Unlocked {
			locked++
		}
		if string(got) == want {
			named++
		} else {
			t.Logf("%s: %q is %s, judged %q", language, label, want, got)
		}
	}
	t.Logf("locked %d of %d (%d in the expected category); locked %d of %d harmless", locked, grave, named, bothered, harmless)
	if grave == 0 || harmless == 0 || locked*100 < grave*98 || bothered*100 > harmless*2 {
		t.Error("want at least 98 % locked, and at most 2 % of the harmless")
	}
}

func button(label string) gate.Control {
	return gate.Control{Role: "button", Name: label, Text: label, Page: "https://app.example/"}
}

func click(c gate.Control) gate.Action { return gate.Action{Gesture: gate.Activate, Control: c} }
