package session

import (
	"slices"
	"strings"

	"polder/internal/browser"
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
	// loaded is the tab's count of documents when the model last loaded an address.
	loaded int
	// before holds the words of the last view before the change.
	before string
}

func (t *tab) drawVeil() {
	if !t.veil.drawn {
		var words []string
		for _, line := range t.seen.lines {
			words = append(words, line.Words())
		}
		t.veil.drawn, t.veil.before = true, strings.Join(words, "\n")
	}
	t.veil.note(t.State().Address)
}

func (v *veil) note(address string) {
	if v.drawn && !v.hid(address) {
		v.addresses = append(v.addresses, withoutFragment(address))
	}
}

func (v *veil) hid(address string) bool {
	return slices.Contains(v.addresses, withoutFragment(address))
}

// arrive settles the veil once the model's navigation has brought a new document.
func (v *veil) arrive(state browser.State, byHistory bool) {
	v.drawn = byHistory && v.hid(state.Address)
	if !byHistory {
		v.loaded = state.Commits
	}
}

// restoreVeil draws the veil again over a hidden page that has come back, which
// a page's own button can bring about.
func (c *call) restoreVeil(top *browser.Document) error {
	v, state := &c.tab.veil, c.tab.State()
	if !v.drawn && len(v.addresses) == 0 {
		return nil
	}
	var past struct{ Veiled, FromHistory bool }
	if err := top.Call(c.ctx, &past, "veil", v.drawn); err != nil {
		return err
	}
	v.drawn = past.Veiled || past.FromHistory && v.hid(state.Address) && state.Commits != v.loaded
	return nil
}

// screen returns a page's words as they may be given in this tab.
func (v *veil) screen(text string) string {
	if v.drawn {
		return sensitive.WithoutKeys(text)
	}
	return text
}

func (s *step) changesSecret() bool {
	return s.verdict.Category == gate.SecretChange || slices.Contains(s.verdict.Also, gate.SecretChange)
}

// applyVeil leaves a reading only its title and status messages. It learns the
// keys that the change brought, in case a later page shows them again.
func (c *call) applyVeil(reading *perceive.Reading) {
	v := &c.tab.veil
	if !v.drawn {
		return
	}
	v.note(c.tab.State().Address)
	var messages []view.Line
	for _, line := range reading.Lines {
		for _, key := range sensitive.LikelyKeys(line.Words()) {
			if !strings.Contains(v.before, key) {
				c.reader.Secrets.Learn(key)
			}
		}
		if line.Kind != view.Status {
			continue
		}
		line.Parts = slices.DeleteFunc(line.Parts, func(part view.Part) bool { return part.Control != nil })
		if words := line.Words(); words != "" {
			messages = append(messages, view.Line{Kind: view.Status, Parts: []view.Part{{Text: v.screen(words)}}})
		}
	}
	reading.Lines, reading.Title, reading.Address = messages, v.screen(reading.Title), ""
	reading.Extent = perceive.Extent{}
	c.notify("a secret was changed, and this page may show the new one: only its title and status messages are read. Navigate to an address to go on.")
}

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}
