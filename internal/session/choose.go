package session

import (
	"context"
	"errors"
	"strings"
	"time"

	"polder/internal/gate"
	"polder/internal/gesture"
	"polder/internal/refusal"
	"polder/internal/sensitive"
	"polder/internal/view"
)

// optionPatience is how long a list that was opened or typed into may take to offer an option.
const optionPatience = 1500 * time.Millisecond

func (c *call) selectOption() error {
	c.done("chose an option of [%d]", c.args.Mark)
	c.expectsNoChange = true
	return c.act(func() (*step, error) {
		s, err := c.enabled(c.args.Mark, "")
		if err != nil {
			return nil, err
		}
		s.needsReach = true
		switch entry := s.target.Entry; {
		case s.secret != sensitive.None:
			return nil, secretRefused(s, "you cannot choose its value").WithFix("Call hand_over so that the operator does.")
		case entry == gesture.Select || entry == gesture.List || s.target.Control.Role == "combobox":
			return s, c.chooses(s, c.args.Option)
		}
		return nil, unsupported(s, "is a "+s.target.Control.Role+", not a list").WithFix("Use click or fill on it.")
	})
}

// chooses declares a step as choosing an option of a native or ARIA list.
func (c *call) chooses(s *step, wanted string) error {
	option, err := s.target.FindOption(c.ctx, wanted)
	if err != nil {
		return err
	}
	s.action.Gesture, s.action.Choice = gate.Change, wanted
	if option.Node != 0 {
		s.action.Choice = option.Label
	}
	if s.target.Entry != gesture.Select {
		// Opening the list is a click on it.
		s.also = append(s.also, gate.Action{Gesture: gate.Activate, Control: s.target.Facts})
		s.do = func(ctx context.Context) error { return c.chooseInPage(ctx, s, option, wanted) }
		return nil
	}
	if option.Node == 0 {
		return c.noSuchOption(s, option)
	}
	s.do = func(ctx context.Context) error {
		if err := s.target.Reach(ctx); err != nil {
			return err
		}
		if accepted, err := s.target.Choose(ctx, option); err != nil || accepted {
			return err
		}
		return notAccepted(s, "was set, but the page undid the choice").WithFix("Look before you try again.")
	}
	return nil
}

// chooseInPage opens a list that the page draws itself, or types into it, and clicks the option.
func (c *call) chooseInPage(ctx context.Context, list *step, option gesture.Option, wanted string) (err error) {
	var done []string
	defer func() {
		if err != nil && len(done) > 0 {
			err = c.stoppedMidway(list, err, strings.Join(done, " and "))
		}
	}()
	if option.Node == 0 && !list.target.Control.Is("expanded") && list.target.Control.Role != "listbox" {
		// A list that opens at the press often covers the place of the release.
		if err := list.target.Click(ctx, false, 1); err != nil && !errors.Is(err, gesture.ErrHalfClicked) {
			return err
		}
		done = append(done, "opened")
		if option, err = c.awaitOption(ctx, list, wanted, false); err != nil {
			return err
		}
	}
	if option.Node == 0 {
		typed, err := c.searchList(ctx, list, wanted)
		if err != nil {
			return err
		}
		if typed {
			done = append(done, "typed into")
		}
		if option, err = c.awaitOption(ctx, list, wanted, true); err != nil {
			return err
		}
	}
	if option.Node == 0 {
		return c.noSuchOption(list, option)
	}
	return c.clickOption(ctx, list, option)
}

// stoppedMidway words a failure that came after something was done to a list. As a
// refusal, it also has the pipeline report what that changed.
func (c *call) stoppedMidway(list *step, err error, done string) error {
	err = c.explainGesture(list, err)
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok {
		return err
	}
	c.done("%s the list", done)
	reworded := *refused
	reworded.Message = strings.Replace(refused.Message, "nothing was done", "no option was chosen", 1) + "; the list was " + done
	return &reworded
}

func (c *call) clickOption(ctx context.Context, list *step, option gesture.Option) error {
	chosen := &step{mark: list.mark}
	if err := c.inspect(chosen, list.target.Document, option.Node, ""); err != nil {
		return err
	}
	// The option is known only now, and may say more than the words that found it.
	verdict := gate.Judge(gate.Action{Gesture: gate.Activate, Control: chosen.target.Facts})
	if verdict.Category != gate.Unlocked && (verdict.Category != list.verdict.Category || !strings.EqualFold(option.Label, list.action.Choice)) {
		return unsupported(list, "is open, but that option needs the operator's approval under its own name").WithFix("Click the option's mark.")
	}
	if err := c.checkFinal(verdict); err != nil {
		return err
	}
	chosen.target.Strict = verdict.Category != gate.Unlocked
	return chosen.target.Click(ctx, false, 1)
}

// searchList types into an open list's search field, if it has one.
func (c *call) searchList(ctx context.Context, list *step, wanted string) (typed bool, err error) {
	node, err := list.target.SearchField(ctx)
	if err != nil || node == 0 {
		return false, err
	}
	field := &step{mark: list.mark}
	if err := c.inspect(field, list.target.Document, node, ""); err != nil || field.secret != sensitive.None {
		return false, err
	}
	err = field.target.Type(ctx, wanted)
	return err == nil, err
}

// awaitOption looks for an option once the page has settled. If patient, it waits a little for a list that is still empty.
func (c *call) awaitOption(ctx context.Context, list *step, wanted string, patient bool) (gesture.Option, error) {
	document := list.target.Document
	for until := time.Now().Add(optionPatience); ; {
		c.tab.Settle(ctx, list.since, document)
		option, err := list.target.FindOption(ctx, wanted)
		if err != nil || option.Node != 0 || !patient || time.Now().After(until) {
			return option, err
		}
		if err := document.Call(ctx, nil, "awaitChange", time.Until(until).Milliseconds()); err != nil {
			return option, err
		}
	}
}

func (c *call) noSuchOption(s *step, option gesture.Option) error {
	refused := refusal.New(refusal.OptionNotFound, "%s has no one option like that, so none was chosen", s.name())
	if len(option.Labels) == 0 || c.tab.veil.drawn {
		return refused.WithFix("Call observe to see what it offers.")
	}
	c.reply.Note(view.Shorten(s.name()+" offers: "+c.reader.Clean(strings.Join(option.Labels, "; ")), 990))
	return refused.WithFix("Give one of those below; find searches them all.")
}
