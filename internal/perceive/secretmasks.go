package perceive

import (
	"strings"

	"polder/internal/sensitive"
	"polder/internal/untrusted"
	"polder/internal/view"
)

// scriptBubble is the browser's validation message, which can quote a value or
// give its length. No script can tell where it is drawn.
type scriptBubble struct {
	ID      int
	Message string
	Filled  bool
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
	if b := g.Bubble; b != nil && (r.echoes(b.Message) || b.Filled && r.kinds[view.Ref{Document: g.document.Serial, Node: b.ID}] != sensitive.None) {
		reading.unmaskable = true
	}
	for _, frame := range g.Frames {
		if g.children[frame.ID] == nil {
			reading.masks = append(reading.masks, g.place.toView(frame.Box))
		}
	}
}

// withholdEchoes takes learnt secrets out of a document's text, and masks the
// pieces that held them. It reads the text as one, since a page may spread a
// secret over lines or cells.
func (r *Reader) withholdEchoes(reading *Reading, g *gathered) {
	type piece struct {
		*scriptPart
		start int
	}
	var whole strings.Builder
	var pieces []piece
	for _, line := range g.Lines {
		for i, part := range line.Parts {
			if part.Text != "" {
				pieces = append(pieces, piece{&line.Parts[i], whole.Len()})
				whole.WriteString(part.Text)
			}
		}
	}
	spans := r.Secrets.FindLearnt(whole.String())
	for _, p := range pieces {
		end := p.start + len(p.Text)
		for len(spans) > 0 && spans[0].End <= p.start {
			spans = spans[1:]
		}
		var within []sensitive.Span
		for i := 0; i < len(spans) && spans[i].Start < end; i++ {
			within = append(within, sensitive.Span{Start: max(spans[i].Start, p.start) - p.start, End: min(spans[i].End, end) - p.start})
		}
		if within == nil {
			continue
		}
		// A card number goes in the same step, or a secret inside it would leave the rest.
		if p.Text = sensitive.Withhold(p.Text, append(within, r.Secrets.Find(p.Text)...)); p.Box != nil {
			reading.masks = append(reading.masks, g.place.toView(*p.Box))
		}
	}
}

// maskEchoes hides the controls of a line that show a secret, and its card numbers.
func (r *Reader) maskEchoes(reading *Reading, g *gathered, line scriptLine) {
	for _, part := range line.Parts {
		texts, box := []string{part.Text}, part.Box
		if c := part.Control; c != nil {
			texts, box = append([]string{c.Name, c.Shows, c.Value}, c.Options...), c.Box
		}
		if box != nil && r.echoes(texts...) {
			reading.masks = append(reading.masks, g.place.toView(*box))
		}
	}
}

func (r *Reader) echoes(texts ...string) bool {
	for _, text := range texts {
		if len(r.Secrets.Find(untrusted.Clean(text))) > 0 {
			return true
		}
	}
	return false
}
