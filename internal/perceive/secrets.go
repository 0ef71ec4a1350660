package perceive

import (
	"strings"

	"polder/internal/browser"
	"polder/internal/sensitive"
	"polder/internal/untrusted"
	"polder/internal/view"
)

// Reader reads pages for one session, and remembers the secrets that it met.
type Reader struct {
	Secrets sensitive.Redactor
	// kinds keeps a field sensitive whatever the page does to it later.
	kinds map[view.Ref]sensitive.Kind
}

// Classify returns the kind of secret that a field holds or ever held, and learns its value.
func (r *Reader) Classify(ref view.Ref, field sensitive.Field) sensitive.Kind {
	kind := sensitive.Classify(field)
	if kind == sensitive.None {
		kind = r.kinds[ref]
	}
	if kind == sensitive.None {
		return kind
	}
	if r.kinds == nil {
		r.kinds = map[view.Ref]sensitive.Kind{}
	}
	r.kinds[ref] = kind
	if kind != sensitive.CardExpiry && field.Tag != "select" {
		r.Secrets.Learn(field.Value)
	}
	return kind
}

// Forget drops what is known of the fields of documents that have gone.
func (r *Reader) Forget(gone func(document int64) bool) {
	for ref := range r.kinds {
		if gone(ref.Document) {
			delete(r.kinds, ref)
		}
	}
}

// Clean makes a page's text one line, with nothing secret or invisible in it.
func (r *Reader) Clean(text string) string {
	return strings.Join(strings.Fields(r.cleanBlock(text)), " ")
}

func (r *Reader) cleanBlock(text string) string {
	if text == "" {
		return ""
	}
	return r.Secrets.Redact(untrusted.Clean(text))
}

// Screen binds a control to its document and takes the secrets out of it.
func (r *Reader) Screen(document *browser.Document, c *view.Control) {
	c.Ref = view.Ref{Document: document.Serial, Node: c.Node}
	c.Identity = view.Identity{Role: c.Role, Name: c.Name, Row: c.Row, Lead: c.Lead}
	if r.kinds[c.Ref] != sensitive.None {
		c.States = append(c.States, "sensitive")
		if c.Value != "" {
			c.States = append(c.States, "filled")
		}
		// A validation message can quote the value, or give its length.
		c.Value, c.Shows, c.Problem, c.Options = "", "", "", nil
	}
	c.Name, c.Shows, c.Problem, c.Value = r.Clean(c.Name), r.Clean(c.Shows), r.Clean(c.Problem), r.cleanBlock(c.Value)
	for i, option := range c.Options {
		c.Options[i] = r.Clean(option)
	}
}

// maskFields hides sensitive fields, fields that echo a secret, and frames that were not read.
func (r *Reader) maskFields(reading *Reading, g *gathered) {
	for _, field := range g.Fields {
		ref := view.Ref{Document: g.document.Serial, Node: field.ID}
		if r.kinds[ref] == sensitive.None && !r.echoes(field.Facts.Value, field.Facts.Placeholder) {
			reading.harmless[ref] = true
		} else if field.Box != nil {
			reading.masks = append(reading.masks, g.place.toView(*field.Box))
		}
	}
	for _, frame := range g.Frames {
		if g.children[frame.ID] == nil {
			reading.masks = append(reading.masks, g.place.toView(frame.Box))
		}
	}
}

// maskEchoes hides each part of a line that holds a secret, or all of them if it spans several.
func (r *Reader) maskEchoes(reading *Reading, g *gathered, line scriptLine) {
	var (
		whole        strings.Builder
		all, echoing []view.Box
	)
	for _, part := range line.Parts {
		text, box := part.Text, part.Box
		if c := part.Control; c != nil {
			text, box = c.Name+" "+c.Shows+" "+c.Value, c.Box
		}
		if box == nil {
			continue
		}
		whole.WriteString(strings.TrimSpace(text))
		all = append(all, g.place.toView(*box))
		if r.echoes(text) {
			echoing = append(echoing, all[len(all)-1])
		}
	}
	if len(echoing) == 0 && len(all) > 1 && r.echoes(whole.String()) {
		echoing = all
	}
	reading.masks = append(reading.masks, echoing...)
}

func (r *Reader) echoes(texts ...string) bool {
	for _, text := range texts {
		if len(r.Secrets.Find(untrusted.Clean(text))) > 0 {
			return true
		}
	}
	return false
}
