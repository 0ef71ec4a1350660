package session

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"polder/internal/browser"
	"polder/internal/gate"
	"polder/internal/gesture"
	"polder/internal/refusal"
	"polder/internal/reply"
	"polder/internal/sensitive"
)

func (c *call) fill() error {
	if err := c.args.checkOneSource(); err != nil {
		return err
	}
	c.done("filled [%d]", c.args.Mark)
	c.expectsNoChange = true
	return c.act(c.filling(c.args.Field))
}

func (c *call) fillForm() error {
	var plans []plan
	for _, field := range c.args.Fields {
		if err := field.checkOneSource(); err != nil {
			return err
		}
		plans = append(plans, c.filling(field))
	}
	c.done("filled %s", count(len(plans), "field", "fields"))
	c.expectsNoChange = true
	outcomes, err := c.actAll(plans)
	if err != nil {
		return err
	}
	var failures []*refusal.Error
	for i, outcome := range outcomes {
		result := reply.Field{Mark: c.args.Fields[i].Mark, OK: outcome == nil}
		if outcome != nil {
			failures = append(failures, c.explain(outcome))
			result.Error = reply.ProblemOf(failures[len(failures)-1])
		}
		c.reply.Server.Fields = append(c.reply.Server.Fields, result)
	}
	if len(failures) == 0 {
		return nil
	}
	return refusal.New(failures[0].Code, "%d of %s could not be filled", len(failures), count(len(plans), "field", "fields"))
}

func (f Field) checkOneSource() error {
	if (f.Text == nil) == (f.CredentialRef == nil) {
		return invalid("[%d] needs either text or credential_ref, so nothing was typed", f.Mark).WithFix("Give exactly one of them; an empty text clears a field.")
	}
	return nil
}

// filling plans to give a control a value, in the way that its kind takes one.
func (c *call) filling(field Field) plan {
	return func() (*step, error) {
		s, err := c.enabled(field.Mark, "")
		if err != nil {
			return nil, err
		}
		s.action.Gesture, s.needsReach = gate.Type, true
		switch entry := s.target.Entry; {
		case s.target.Control.Is("readonly"):
			return nil, unsupported(s, "is read-only").WithFix("The page may fill it from a picker: try clicking it.")
		case field.CredentialRef != nil:
			return s, c.typesCredential(s, *field.CredentialRef)
		case s.secret != sensitive.None:
			return nil, secretRefused(s, "text from you is never typed into it").WithFix("Use credential_ref, or call hand_over so that the operator types it.")
		case entry == gesture.Text || entry == gesture.Editor:
			return s, c.types(s, *field.Text)
		case entry == gesture.Picked:
			s.do = func(ctx context.Context) error { return pick(ctx, s, *field.Text) }
			return s, nil
		case entry == gesture.Toggle:
			return s, toggles(s, *field.Text)
		case entry == gesture.Select || entry == gesture.List:
			return s, c.chooses(s, *field.Text)
		case entry == gesture.File:
			return nil, unsupported(s, "takes a file").WithFix("Use attach_file.")
		}
		return nil, unsupported(s, "is a "+s.target.Control.Role+", which takes no value").WithFix("Use click or press_key on it.")
	}
}

func notAccepted(s *step, format string, args ...any) *refusal.Error {
	return refusal.New(refusal.ValueNotAccepted, "%s %s", s.name(), fmt.Sprintf(format, args...))
}

func (c *call) types(s *step, text string) error {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !s.target.Multiline && strings.ContainsAny(text, "\r\n") {
		return notAccepted(s, "takes one line, so nothing was typed").WithFix("Leave out the line breaks. To submit, use press_key with Enter.")
	}
	if field := s.target.Field; field != nil && field.MaxLength > 0 && len(utf16.Encode([]rune(text))) > field.MaxLength {
		return notAccepted(s, "takes at most %d characters, so nothing was typed", field.MaxLength).WithFix("Shorten the text.")
	}
	if field := s.target.Field; field != nil && field.Type == "number" && text != "" && !plainNumber.MatchString(text) {
		return notAccepted(s, "takes a number, so nothing was typed").WithFix("Give one like this: 1234.5.")
	}
	s.do = func(ctx context.Context) error { return c.typeText(ctx, s, text) }
	return nil
}

var plainNumber = regexp.MustCompile(`^-?(\d+|\d*\.\d+)([eE][-+]?\d+)?$`)

// maxKeyedText is the longest text that is tried again key by key.
const maxKeyedText = 64

func (c *call) typeText(ctx context.Context, s *step, text string) error {
	if err := s.target.Reach(ctx); err != nil {
		return err
	}
	if err := s.target.Type(ctx, text); err != nil {
		return err
	}
	held, known, err := readBack(ctx, s)
	if known && !s.isLocked() && !resembles(held.Value, text) && !s.target.Multiline && len(text) <= maxKeyedText {
		if err := s.target.TypeKeys(ctx, text); err != nil && !reachedNothing(err) {
			return err
		}
		held, known, err = readBack(ctx, s)
	}
	switch {
	case !known:
		return err
	case held.Value == text:
	case s.target.Entry == gesture.Editor && slices.Equal(strings.Fields(held.Value), strings.Fields(text)):
	case s.target.Control.Is("code") && essence(held.Value) != "" && strings.Contains(essence(text), essence(held.Value)):
		// A code editor draws only the lines near its caret.
	case resembles(held.Value, text):
		c.notify("the page reformatted the text in %s", s.name())
	default:
		return notAccepted(s, "was typed into, but does not hold that text").WithFix("The page rejects or rewrites it: check what it holds, and the format that it wants.")
	}
	suggests, err := s.target.Finish(ctx)
	if suggests {
		c.notify("%s suggests options, and none is chosen: if it needs one, click it or use select_option", s.name())
	}
	return err
}

// resembles reports whether a field holds a text, as it is or as a mask would write it.
func resembles(held, text string) bool {
	return held == text || (essence(text) != "" && strings.Contains(essence(held), essence(text))) || (text == "" && essence(held) == "")
}

// essence is what is left of a value without the spaces, punctuation and case that a mask changes.
func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// readBack returns what a control holds, unless the page has answered the gesture by moving on.
func readBack(ctx context.Context, s *step) (held gesture.Held, known bool, err error) {
	held, err = s.target.ReadBack(ctx)
	if errors.Is(err, browser.ErrGone) || refusal.Is(err, refusal.DialogOpen) {
		return held, false, nil
	}
	return held, err == nil, err
}

func pick(ctx context.Context, s *step, text string) error {
	if err := s.target.Reach(ctx); err != nil {
		return err
	}
	if accepted, err := s.target.Pick(ctx, text); err != nil || accepted {
		return err
	}
	examples := map[string]string{
		"date": "2031-12-24", "time": "18:30", "datetime-local": "2031-12-24T18:30", "month": "2031-12", "week": "2031-W52",
		"color": "#336699", "range": "a number within its bounds and on one of its steps",
	}
	return notAccepted(s, "does not take that value, so it was left as it was").WithFix("Give one like this: %s.", examples[s.target.Field.Type])
}

func toggles(s *step, text string) error {
	wanted, known := map[string]bool{"true": true, "false": false}[strings.ToLower(strings.TrimSpace(text))]
	control := s.target.Control
	switch {
	case !known:
		return notAccepted(s, "is a %s, so it was left as it was", control.Role).WithFix("Give true or false.")
	case wanted == control.Is("checked"):
		s.passive, s.do = true, func(context.Context) error { return nil }
		return nil
	case control.Role == "radio" && !wanted:
		return notAccepted(s, "is a radio button, which cannot be turned off").WithFix("Choose another of its group.")
	}
	s.activates()
	s.do = func(ctx context.Context) error {
		if err := s.target.Click(ctx, false, 1); err != nil {
			return err
		}
		held, known, err := readBack(ctx, s)
		if known && held.Checked != wanted {
			// A switch may wait for its server before it shows the new state.
			s.target.Document.Tab.Settle(ctx, s.since, s.target.Document)
			held, known, err = readBack(ctx, s)
		}
		if known && held.Checked != wanted {
			return notAccepted(s, "was clicked, but has not changed").WithFix("Look before you try again.")
		}
		return err
	}
	return nil
}
