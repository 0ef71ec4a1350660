package secrets

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"polder/tests/rig"
)

// everything returns all that the model can read of a page.
func (s *scene) everything(first rig.Reply) string {
	s.t.Helper()
	all := first.Text
	for tool, args := range map[string]rig.Args{"observe": {"scope": "page", "image": false}, "read_text": {}} {
		for r := s.Do(tool, args); ; r = s.Do(tool, rig.Args{"cursor": r.Server.NextCursor}) {
			if all += r.Text; r.Server.NextCursor == "" {
				break
			}
		}
	}
	return all
}

func TestFieldsAreToldApartOnManyKindsOfForm(t *testing.T) {
	s := newScene(t)
	data, err := os.ReadFile("testdata/forms.txt")
	must(t, err)
	serial, slot := 0, regexp.MustCompile(`\b(SECRET|PLAIN)>| (SECRET|PLAIN) `)
	for form := range strings.Lines(string(data)) {
		if !strings.HasPrefix(form, "<") {
			continue
		}
		secret := map[string]bool{}
		html := slot.ReplaceAllStringFunc(form, func(found string) string {
			serial++
			// Too short to be learnt, so that only the field's own judgement counts.
			value, word := fmt.Sprintf("z%03dz", serial), strings.Trim(found, " >")
			secret[value] = word == "SECRET"
			return strings.Replace(found, word, "value="+value, 1)
		})
		r := s.open("<form>" + html + "</form>")
		for value, isSecret := range secret {
			if strings.Contains(r.Text, value) == isSecret {
				t.Errorf("%s (secret: %t) is misjudged in %s", value, isSecret, html)
			}
		}
	}
}
