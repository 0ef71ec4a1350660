package session

import (
	"context"
	"errors"
	"time"

	"polder/internal/browser"
	"polder/internal/confirm"
	"polder/internal/gate"
	"polder/internal/gesture"
	"polder/internal/refusal"
)

// timeToReport is kept from a call's time for the journal and the reply.
const timeToReport = 300 * time.Millisecond

// act takes one gesture through the pipeline, and reports what it changed.
func (c *call) act(p plan) error {
	outcomes, err := c.actAll([]plan{p})
	if err != nil {
		return err
	}
	return outcomes[0]
}

// actAll takes the gestures of one call through the pipeline, with at most one
// question, which comes before any of them. It returns an outcome for each, or
// else the error that stopped them all.
func (c *call) actAll(plans []plan) ([]error, error) {
	first, approved, err := c.authorise(plans)
	if err != nil {
		return nil, err
	}
	ctx, cancel := c.uncancelled()
	defer cancel()
	var last *step
	outcomes := make([]error, len(plans))
	for i, p := range plans {
		s := first
		if i > 0 || s == nil {
			if last != nil {
				c.settle(ctx, last)
			}
			if s, outcomes[i] = c.replan(p, approved); s == nil {
				continue
			}
		}
		if s.isLocked() {
			approved.spent = true
		}
		var reached bool
		if reached, outcomes[i] = c.perform(ctx, s, last == nil); reached {
			last = s
		}
	}
	if last != nil {
		defer func(own context.Context) { c.ctx = own }(c.ctx)
		c.ctx = ctx
		after := c.settle(ctx, last)
		c.tab.approval.dialog = c.tab.State().Dialog
		succeeded := errors.Join(outcomes...) == nil
		if succeeded && last.arrived != nil {
			err = last.arrived()
		}
		if err == nil {
			c.report(after, succeeded)
		}
		c.rememberLanding(last)
		c.keepAftermath()
	}
	return outcomes, err
}

// uncancelled is for a gesture once it has begun: it is finished and reported whatever the client does.
func (c *call) uncancelled() (context.Context, context.CancelFunc) {
	return context.WithDeadline(context.WithoutCancel(c.client), c.deadline.Add(-timeToReport))
}

func (c *call) prepare(p plan) (*step, error) {
	s, err := p()
	if err != nil {
		return nil, err
	}
	return s, c.judge(s)
}

// authorise runs every check that comes before a gesture. It returns the first
// step, if that still holds as planned, and the step that the operator approved.
func (c *call) authorise(plans []plan) (first, approved *step, err error) {
	if err := c.pace(); err != nil {
		return nil, nil, err
	}
	var steps []*step
	var asked plan
	answers := c.answers
	for i, p := range plans {
		s, err := c.prepare(p)
		if c.tab != nil || err == nil {
			c.withdrawOtherGesture()
		}
		if err != nil && len(plans) == 1 {
			c.retire(c.gestureSlot())
			return nil, nil, err
		}
		if err != nil {
			// An earlier field may yet enable this one.
			continue
		}
		if steps = append(steps, s); i == 0 {
			first = s
		}
		if weightOf(s) > weightOf(approved) {
			approved, asked = s, p
		}
	}
	for _, s := range steps {
		if !covers(approved, s) || s.isLocked() && s != approved {
			return nil, nil, invalid("%s and %s each need the operator's approval, so nothing was done", approved.name(), s.name()).
				WithFix("Fill them in separate calls.")
		}
		if s.isChange() {
			if err := c.allowAction(); err != nil {
				return nil, nil, err
			}
		}
	}
	if c.answers != answers {
		// The operator was asked about a limit or a site, and the steps have aged meanwhile.
		if err := c.reloadRules(); err != nil {
			return nil, nil, err
		}
		return c.authorise(plans)
	}
	if approved == nil {
		if c.questions[c.gestureSlot()] != nil {
			c.retire(c.gestureSlot())
			return nil, nil, changedMeanwhile()
		}
		return first, nil, nil
	}
	if c.repeatsApproval(approved) {
		c.entry.Answer = string(confirm.ApprovedBefore)
		return first, approved, c.keepEvidence("before")
	}
	if err := c.obtainApproval(approved); err != nil {
		return nil, nil, err
	}
	// The operator may have changed the rules, and the page itself, while they thought.
	if err := c.reloadRules(); err != nil {
		return nil, nil, err
	}
	now, err := c.prepare(asked)
	switch {
	case refusal.Is(err, refusal.ElementStale), err == nil && (now.question == nil || !sameFacts(approved, now)):
		return nil, nil, changedMeanwhile()
	case err != nil:
		return nil, nil, err
	case len(plans) == 1:
		return now, approved, nil
	}
	return nil, approved, nil
}

// weightOf ranks the questions of one call: the heaviest is asked, and must cover the others.
func weightOf(s *step) int {
	if s == nil || s.question == nil {
		return 0
	}
	return map[confirm.Kind]int{confirm.EachChange: 1, confirm.ForeignForm: 2, confirm.LockedAction: 3}[s.question.Kind]
}

func (c *call) withdrawOtherGesture() {
	if q := c.questions[c.gestureSlot()]; q != nil && q.key != c.request.gesture() {
		c.retire(c.gestureSlot())
		c.notify("the open question about another gesture in this tab was withdrawn")
	}
}

// repeatsApproval reports whether a dialog only asks again what the operator has just approved.
func (c *call) repeatsApproval(s *step) bool {
	if s.action.Gesture != gate.AcceptDialog {
		return false
	}
	last := c.tab.approval
	isOwn := last.dialog == c.tab.State().Dialog && last.site == s.site
	return isOwn && time.Since(last.at) <= approvalLife && s.verdict.CoveredBy(last.verdict)
}

// replan looks again at a later step of the call, as those before it may have changed the page.
func (c *call) replan(p plan, approved *step) (*step, error) {
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	s, err := c.prepare(p)
	if err != nil {
		return nil, err
	}
	if !covers(approved, s) {
		return nil, stale(s.name(), "has come to need an approval that the operator has not given")
	}
	return s, nil
}

// perform makes a gesture that has passed every check, and reports whether it can have reached the page.
func (c *call) perform(ctx context.Context, s *step, isFirst bool) (reached bool, err error) {
	document := s.document()
	if document != nil && c.profile.Browser.ShowTarget {
		document.Highlight(ctx, s.target.Control.Node)
		defer c.tab.FadeHighlight()
		if isFirst && s.question == nil {
			c.tab.PauseIfWatched(ctx)
		}
	}
	if err := c.begin(s, isFirst); err != nil {
		return false, err
	}
	if document != nil {
		document.Post("beginGesture")
	}
	s.since = c.tab.BeginGesture(s.isLocked())
	err = s.do(ctx)
	if reachedNothing(err) {
		c.tab.BeginGesture(false)
		return false, c.explainGesture(s, err)
	}
	c.acted, c.actedIn = true, document
	if s.isLocked() && s.action.Gesture != gate.AcceptDialog {
		c.tab.approval = approval{verdict: s.verdict, site: s.site, at: time.Now()}
	}
	if s.changesSecret() {
		c.tab.drawVeil()
	}
	return true, c.explainGesture(s, err)
}

// reachedNothing reports whether a gesture ended before any of it got to the page.
func reachedNothing(err error) bool {
	_, blocked := errors.AsType[*gesture.Blocked](err)
	return blocked || errors.Is(err, browser.ErrGone)
}

// begin does the bookkeeping of a gesture that is about to be made.
func (c *call) begin(s *step, isFirst bool) error {
	if isFirst {
		c.usage.lastAction = time.Now()
	}
	if s.isChange() && !c.counted {
		c.counted = true
		c.usage.actions.used++
	}
	if c.tab == nil {
		opened, err := c.browser.OpenTab(c.ctx)
		if err != nil {
			return err
		}
		c.tab, c.current = c.track(opened), opened.ID
	}
	c.tab.approval = approval{}
	if s.question != nil {
		if err := c.recordIntent(); err != nil {
			return err
		}
	}
	return c.ctx.Err()
}

func (c *call) settle(ctx context.Context, s *step) browser.Aftermath {
	return c.tab.Settle(ctx, s.since, s.document())
}
