package perceive

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"polder/internal/browser"
	"polder/internal/sensitive"
	"polder/internal/untrusted"
	"polder/internal/view"
)

// cutMark ends a text that the page scripts shortened.
const cutMark = "\u2060…"

// Reader reads pages for one session, and remembers the secrets that it met.
type Reader struct {
	Secrets sensitive.Redactor
	// kinds keeps a field sensitive whatever the page does to it later.
	kinds map[view.Ref]sensitive.Kind
	// dead lists the nodes that the browser has freed since Forget last ran.
	dead []view.Ref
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
	r.Learn(kind, field)
	return kind
}

// Learn has the value of a field of that kind removed wherever it is echoed.
func (r *Reader) Learn(kind sensitive.Kind, field sensitive.Field) {
	if kind == sensitive.None {
		return
	}
	if kind != sensitive.CardExpiry && field.Tag != "select" {
		r.Secrets.Learn(field.Value)
		r.Secrets.Learn(field.Run)
	}
	if len(field.Value) < sensitive.MinSecretLength {
		r.Secrets.LearnName(field.Name)
	}
}

// SecretWithin reports whether a field inside an element is sensitive, or has a secret in its text.
func (r *Reader) SecretWithin(ctx context.Context, document *browser.Document, node int) (bool, error) {
	var fields []scriptField
	err := document.Call(ctx, &fields, "fieldsWithin", node)
	return slices.ContainsFunc(fields, func(field scriptField) bool {
		return r.Classify(view.Ref{Document: document.Serial, Node: field.ID}, field.Facts) != sensitive.None || r.HoldsSecret(field.Facts)
	}), err
}

// HoldsSecret reports whether a field's value has a secret in it, as an ordinary
// field's can. An edit there would leave a part that is no longer recognised.
func (r *Reader) HoldsSecret(field sensitive.Field) bool { return r.echoes(field.Value) }

// Forget drops what is known of nodes that were freed or whose document has
// gone, and returns the test for such a node.
func (r *Reader) Forget(documentGone func(int64) bool) (gone func(view.Ref) bool) {
	freed := map[view.Ref]bool{}
	for _, ref := range r.dead {
		freed[ref] = true
	}
	r.dead = nil
	gone = func(ref view.Ref) bool { return freed[ref] || documentGone(ref.Document) }
	maps.DeleteFunc(r.kinds, func(ref view.Ref, _ sensitive.Kind) bool { return gone(ref) })
	return gone
}

// Clean makes a page's text one line, with nothing secret or invisible in it.
func (r *Reader) Clean(text string) string {
	return strings.Join(strings.Fields(r.cleanBlock(text)), " ")
}

func (r *Reader) cleanBlock(text string) string {
	if text == "" {
		return ""
	}
	if head, cut := strings.CutSuffix(text, cutMark); cut {
		return r.Secrets.RedactCut(untrusted.Clean(head)) + "…"
	}
	return r.Secrets.Redact(untrusted.Clean(text))
}

// Screen binds a control to its document and takes the secrets out of it.
func (r *Reader) Screen(document *browser.Document, c *view.Control) {
	c.Ref = view.Ref{Document: document.Serial, Node: c.Node}
	c.Identity = view.Identity{Role: c.Role, Name: c.Name, Row: c.Row, Lead: c.Lead}
	c.Name, c.Legible = cmp.Or(c.Legible, c.Name), ""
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
