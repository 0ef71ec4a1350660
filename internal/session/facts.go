package session

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"polder/internal/confirm"
	"polder/internal/gate"
)

// questionOn gathers what the operator is shown of a step.
func (c *call) questionOn(s *step, kind confirm.Kind) *confirm.Question {
	control, clean := s.action.Control, c.reader.Clean
	facts := &confirm.Question{
		Kind: kind, Origin: s.site.String(), Tool: c.request.Tool, Key: s.key,
		Category: s.verdict.Category, Reasons: s.verdict.Reasons,
		Label: clean(cmp.Or(s.action.Message, labelOf(pressed(control)))), Row: clean(control.Row),
		Context: clean(contextOf(control)), Choice: clean(choiceOf(s)),
	}
	sendsTo := control.Link
	if (control.Submits || control.SendsOnChange) && control.Form != nil {
		sendsTo = control.Form.Action
	}
	if sendsTo = cmp.Or(s.foreignForm, sendsTo); sendsTo != "" {
		facts.SendsTo = clean(c.reader.Secrets.Address(sendsTo))
	}
	for _, amount := range s.verdict.Amounts {
		facts.Amounts = append(facts.Amounts, clean(amount))
	}
	return facts
}

// pressed returns the locked button that a key stands for, or else the control itself.
func pressed(control gate.Control) gate.Control {
	for _, button := range slices.Concat(control.Shortcuts, control.Rivals) {
		if gate.Judge(gate.Action{Gesture: gate.Activate, Control: button}).Category != gate.Unlocked {
			return button
		}
	}
	return control
}

// labelOf gives both what a control shows and what it is named, where a page makes them differ.
func labelOf(control gate.Control) string {
	if control.Text == "" || control.Name == "" || control.Text == control.Name {
		return cmp.Or(control.Text, control.Name)
	}
	return control.Text + " (" + control.Name + ")"
}

// countdown matches the clock of a page that holds an order for some minutes.
var countdown = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d{1,2}(:\d\d)+\b`) })

// contextOf tells what a "Yes" or a "Delete" is about, where its row does not.
func contextOf(control gate.Control) string {
	context := cmp.Or(control.Prompt, control.Dialog)
	if context == "" && control.Row == "" {
		context = control.Heading
		if strings.ContainsAny(control.Nearby, "?？") {
			context = control.Nearby
		}
	}
	// A dialog ends in its buttons.
	if end := strings.LastIndex(context, "\n"); end > 0 && control.Text != "" && strings.Contains(context[end:], control.Text) {
		context = context[:end]
	}
	return countdown().ReplaceAllString(context, "…")
}

func choiceOf(s *step) string {
	form := s.action.Control.Form
	switch {
	case s.action.Onto != nil:
		return labelOf(*s.action.Onto)
	case s.action.Choice == "" && form != nil && slices.Contains(s.verdict.Reasons, gate.ByChoice):
		return strings.Join(form.Choices, "; ")
	}
	return s.action.Choice
}

// modelWords are the model's account of a call, and the texts that it would type.
func (c *call) modelWords() string {
	words := []string{c.modelText()}
	for _, field := range append([]Field{c.args.Field}, c.args.Fields...) {
		told, known := c.marks.Lookup(field.Mark)
		switch {
		case field.Text != nil && known:
			words = append(words, told.Identity.Name+" = "+*field.Text)
		case field.Text != nil && c.request.Tool == "handle_dialog":
			words = append(words, *field.Text)
		}
	}
	return c.exit.Scrub(strings.Join(slices.DeleteFunc(words, func(text string) bool { return text == "" }), " · "))
}

// seal binds an approval to one element as it stood, beyond what the operator is shown.
type seal struct {
	document int64
	node     int
	digest   uint32
	// page is set for a key on whatever has the focus, which acts on whatever the page shows.
	page string
}

func (s *step) seal() seal {
	if s.target == nil {
		return seal{}
	}
	bound := seal{document: s.target.Document.Serial, node: s.target.Control.Node, digest: s.target.StrictSeal}
	if s.mark == 0 {
		bound.page = s.target.Facts.Page
	}
	return bound
}

// sameFacts reports whether the operator would be shown the same of two steps.
func sameFacts(a, b *step) bool {
	return a.seal() == b.seal() && reflect.DeepEqual(a.question, b.question)
}
