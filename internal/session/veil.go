package session

import (
	"regexp"
	"slices"
	"sync"

	"polder/internal/gate"
	"polder/internal/perceive"
	"polder/internal/sensitive"
	"polder/internal/view"
)

// veil hides a tab after an approved change of a secret, whose next page often
// shows the new key or recovery codes. Loading an address lifts it.
type veil struct {
	drawn bool
	// addresses are those that it hid, which history could bring back as they were.
	addresses []string
}

func (v *veil) draw() { v.drawn = true }

func (v *veil) note(address string) {
	if v.drawn && !slices.Contains(v.addresses, address) {
		v.addresses = append(v.addresses, address)
	}
}

func (s *step) changesSecret() bool {
	return s.verdict.Category == gate.SecretChange || slices.Contains(s.verdict.Also, gate.SecretChange)
}

// keyLike matches a word that could be a key or a code: one with a digit, or a long one.
var keyLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\S*\d\S*|[[:graph:]]{20,}`) })

func withoutKeys(text string) string { return keyLike().ReplaceAllString(text, sensitive.Withheld) }

// applyVeil leaves a reading only its title and status messages.
func (c *call) applyVeil(reading *perceive.Reading) {
	if !c.tab.veil.drawn {
		return
	}
	c.tab.veil.note(c.tab.State().Address)
	var messages []view.Line
	for _, line := range reading.Lines {
		if line.Kind != view.Status {
			continue
		}
		line.Parts = slices.DeleteFunc(line.Parts, func(part view.Part) bool { return part.Control != nil })
		if words := line.Words(); words != "" {
			messages = append(messages, view.Line{Kind: view.Status, Parts: []view.Part{{Text: withoutKeys(words)}}})
		}
	}
	reading.Lines, reading.Title, reading.Address = messages, withoutKeys(reading.Title), ""
	reading.Extent = perceive.Extent{}
	c.notify("a secret was changed, and this page may show the new one: only its title and status messages are read. Navigate to an address to go on.")
}

func (v *veil) hid(address string) bool { return slices.Contains(v.addresses, address) }
