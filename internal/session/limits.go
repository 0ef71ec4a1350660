package session

import (
	"time"

	"polder/internal/confirm"
	"polder/internal/refusal"
)

// usage is what a session has spent of its limits.
type usage struct {
	actions, pages allowance
	lastAction     time.Time
}

// allowance counts against a limit, which the operator can extend.
type allowance struct{ used, extra int }

func (a allowance) left(limit int) int { return max(0, limit+a.extra-a.used) }

func (c *call) allowAction() error {
	return c.allow(&c.usage.actions, c.profile.Limits.MaxActionsPerSession, confirm.MoreActions, "actions")
}

func (c *call) allowPage() error {
	return c.allow(&c.usage.pages, c.profile.Limits.MaxPagesPerSession, confirm.MorePages, "pages")
}

// allow asks the operator for as many again if none is left.
func (c *call) allow(a *allowance, limit int, kind confirm.Kind, noun string) error {
	if a.left(limit) > 0 {
		return nil
	}
	reached := refusal.New(refusal.LimitReached, "this session has used its %d %s and the operator allowed no more, so nothing was done", a.used, noun).
		WithFix("Tell the user how far you got. They can raise limits.max_%s_per_session in the profile.", noun)
	slot, facts := string(kind), confirm.Question{Kind: kind, Count: limit}
	if c.questions[slot] == nil {
		if c.bar(facts) != nil {
			return reached
		}
		c.pose(slot, slot, facts)
	}
	answer, err := c.await(slot)
	if err != nil {
		return err
	}
	if answer.Outcome != confirm.Approved {
		return reached
	}
	a.extra = a.used
	return nil
}

// pace keeps the profile's least delay between actions. It comes before the page
// is looked at, so that what was judged does not age.
func (c *call) pace() error {
	delay := time.Duration(c.profile.Limits.MinActionDelayMS) * time.Millisecond
	if wait := time.Until(c.usage.lastAction.Add(delay)); wait > 0 {
		select {
		case <-time.After(wait):
		case <-c.ctx.Done():
		}
	}
	return c.ctx.Err()
}
