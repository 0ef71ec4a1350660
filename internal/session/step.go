package session

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"polder/internal/browser"
	"polder/internal/confirm"
	"polder/internal/gate"
	"polder/internal/gesture"
	"polder/internal/origin"
	"polder/internal/perceive"
	"polder/internal/refusal"
	"polder/internal/sensitive"
	"polder/internal/view"
)

// step is one gesture, as an operation declares it to the pipeline.
type step struct {
	site   origin.Origin
	action gate.Action
	// also are further ways to read the gesture, judged if action is not locked.
	also []gate.Action
	// passive is true if it changes nothing, unless the gate finds otherwise.
	passive bool
	// needsReach is true if a pointer must be able to get at the target.
	needsReach bool
	key        string
	// foreignForm is where another origin would receive a credential.
	foreignForm string
	do          func(context.Context) error
	// arrived, if set, checks where the gesture ended. If it refuses, the page is not read.
	arrived func() error

	// These are set for a step on an element; mark is zero for the focused one.
	mark   int
	target *gesture.Target
	told   view.Identity
	secret sensitive.Kind

	// These are set by judge.
	verdict  gate.Verdict
	question *confirm.Question
	// spent is true once the approval of this step has served a locked gesture.
	spent bool
	// since is when the gesture began.
	since time.Time
}

// plan builds a step from how the page stands now. It changes nothing, and may be run several times.
type plan func() (*step, error)

func (s *step) isLocked() bool { return s.verdict.Category != gate.Unlocked }

// isChange reports whether the step can alter what a site holds.
func (s *step) isChange() bool { return !s.passive || s.isLocked() }

func (s *step) document() *browser.Document {
	if s.target == nil {
		return nil
	}
	return s.target.Document
}

func (s *step) name() string {
	if s.mark == 0 {
		return "the focused element"
	}
	return fmt.Sprintf("[%d]", s.mark)
}

// demandSameRow holds a locked step to all that the model was told: lists recycle their nodes.
func (s *step) demandSameRow() error {
	if s.target == nil {
		return nil
	}
	s.target.Strict = true
	if !s.told.Matches(s.target.Control.Identity, true) {
		return stale(s.name(), "or its row no longer reads as you last saw it")
	}
	return nil
}

func stale(name, why string) error {
	return refusal.New(refusal.ElementStale, "%s %s, so nothing was done", name, why).WithFix("Call observe or find for the current marks.")
}

// useTabOf makes a mark's tab the call's own.
func (c *call) useTabOf(mark int) error {
	told, known := c.marks.Lookup(mark)
	name := fmt.Sprintf("[%d]", mark)
	switch {
	case c.args.TabID != "" && c.findTab(c.args.TabID) == nil:
		return notOurs()
	case !c.marks.WasGiven(mark):
		return stale(name, "is no mark that was given out")
	case !known || c.findTab(told.Tab) == nil:
		return stale(name, "has gone, or its page has")
	case c.args.TabID != "" && c.args.TabID != told.Tab, c.tab != nil && c.tab.ID != told.Tab:
		return stale(name, "belongs to another tab")
	}
	if err := c.useTab(told.Tab); err != nil {
		return err
	}
	if c.args.SnapshotID != "" && c.args.SnapshotID != c.tab.snapshot {
		return refusal.New(refusal.SnapshotStale, "that snapshot is not the latest of tab %s, so nothing was done", c.tab.ID).WithFix("Call observe.")
	}
	return nil
}

// element starts a step on the element behind a mark, if it is still the one
// that the model was told of. key is the key that will be pressed on it.
func (c *call) element(mark int, key string) (*step, error) {
	if err := c.useTabOf(mark); err != nil {
		return nil, err
	}
	if err := c.awaitPage(); err != nil {
		return nil, err
	}
	told, _ := c.marks.Lookup(mark)
	s := &step{mark: mark, told: told.Identity}
	document := c.tab.Document(told.Ref.Document)
	if document == nil {
		return nil, stale(s.name(), "belongs to a page that has gone")
	}
	if err := c.inspect(s, document, told.Ref.Node, key); err != nil {
		return nil, err
	}
	if !s.told.Matches(s.target.Control.Identity, false) {
		return nil, stale(s.name(), "is no longer the element that you were told of")
	}
	return s, nil
}

// inspect fills in a step's target, on an admitted site only.
func (c *call) inspect(s *step, document *browser.Document, node int, key string) (err error) {
	for outer := document; outer != nil; outer = outer.Parent {
		if err := c.checkReadable(outer.Origin); err != nil {
			return err
		}
	}
	s.target, err = gesture.Inspect(c.ctx, document, node, key)
	if errors.Is(err, browser.ErrGone) {
		return stale(s.name(), "is no longer on the page")
	}
	if err != nil {
		return err
	}
	control := &s.target.Control
	c.classify(s)
	// Gestures need the value as it is, and only the exit may show any of it.
	screened := *control
	c.reader.Screen(document, &screened)
	control.Ref, control.Identity = screened.Ref, screened.Identity
	s.site, s.action.Control = document.Origin, s.target.Facts
	if c.entry.Role == "" {
		c.entry.Mark, c.entry.Role, c.entry.Name = s.mark, control.Role, screened.Name
		c.entry.Origin, c.entry.Address = s.site.String(), s.target.Facts.Page
		if c.tab.veil.drawn {
			c.entry.Name, c.entry.Address = "", ""
		}
	}
	return nil
}

// enabled is element for a gesture that a disabled control would ignore.
func (c *call) enabled(mark int, key string) (*step, error) {
	s, err := c.element(mark, key)
	if err == nil && s.target.Control.Is("disabled") {
		return nil, unsupported(s, "is disabled").WithFix("Something else on the page must come first, such as a required field.")
	}
	return s, err
}

func unsupported(s *step, why string) *refusal.Error {
	return refusal.New(refusal.UnsupportedElement, "%s %s, so nothing was done", s.name(), why)
}

// explainGesture words the ways in which a gesture can miss.
func (c *call) explainGesture(s *step, err error) error {
	blocked, isBlocked := errors.AsType[*gesture.Blocked](err)
	obscured := func(why string) *refusal.Error {
		return refusal.New(refusal.ElementObscured, "%s %s, so nothing was done", s.name(), why)
	}
	switch {
	case errors.Is(err, browser.ErrGone) && s.target != nil:
		return stale(s.name(), "changed in the instant of the gesture")
	case errors.Is(err, gesture.ErrHalfClicked):
		return refusal.New(refusal.ElementObscured, "%s was pressed, but moved or was covered before the release", s.name()).
			WithFix("The page may have acted on the press: look before you try again.")
	case errors.Is(err, gesture.ErrNotDropped):
		return refusal.New(refusal.ElementStale, "%s was pressed, but its destination changed or went, so it was released where it was", s.name()).
			WithFix("The page may have acted on the press: look before you try again.")
	case errors.Is(err, gesture.ErrUnseen):
		return refusal.New(refusal.ElementObscured, "the gesture was sent, but %s did not receive it", s.name()).WithFix("Look before you try again.")
	case !isBlocked:
		return err
	case blocked.Obstacle == gesture.Hidden:
		return obscured("is not visible").WithFix("Open or hover over what holds it first.")
	case blocked.Obstacle == gesture.Inner:
		return obscured("is filled by the controls inside it").WithFix("Use the mark of one of them.")
	case blocked.Obstacle == gesture.Evasive:
		return obscured("moved or lost the focus at every attempt").WithFix("Wait for the page to come to rest.")
	}
	if marks := c.showControls(blocked.Cover); len(marks) > 0 {
		return obscured("is under an overlay").WithFix("Deal with %s first.", strings.Join(marks[:min(len(marks), 6)], " or "))
	}
	return obscured("is under an overlay").WithFix("Call observe to see it; Escape closes many.")
}

// showControls adds the lines in view that hold any of the nodes, and returns their marks.
func (c *call) showControls(refs []view.Ref) (marks []string) {
	if len(refs) == 0 {
		return nil
	}
	reading, err := c.read(perceive.Request{})
	if err != nil {
		return nil
	}
	c.show(reading, view.WithControls(reading.View(), refs))
	for _, ref := range refs {
		if mark := c.marks.Number(ref); mark != 0 {
			marks = append(marks, fmt.Sprintf("[%d]", mark))
		}
	}
	return marks
}
