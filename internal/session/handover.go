package session

import (
	"polder/internal/confirm"
	"polder/internal/perceive"
	"polder/internal/refusal"
)

func handOverSlot(t *tab) string { return "hand-over of " + t.ID }

func (c *call) handOver() error {
	if err := c.chooseTab(c.args.TabID); err != nil {
		return err
	}
	// A popup goes with the tab that was handed over.
	for opener := c.tab.Opener; opener != nil && opener.State().HandedOver && c.tabs[opener.ID] != nil; opener = opener.Opener {
		c.tab = c.tabs[opener.ID]
	}
	t, slot := c.tab, handOverSlot(c.tab)
	nobody := refusal.New(refusal.ConfirmationUnavailable, "the operator cannot be told, so the tab was not handed over").
		WithFix("Tell the user what needs doing.").WithCommand("polder confirm-test")
	if c.questions[slot] == nil {
		// The fence must not lift, even for a moment, unless someone can take over.
		if len(c.channels()) == 0 {
			return nobody
		}
		c.retire(t.ID)
		site := t.State().Origin.String()
		c.entry.Origin, c.acted = site, true
		t.SetHandedOver(true)
		c.pose(slot, slot, confirm.Question{Kind: confirm.HandOver, Origin: site, Tool: c.request.Tool}, func() { t.SetHandedOver(false) })
	}
	answer, err := c.await(slot)
	switch {
	case err != nil:
		return err
	case answer.Outcome == confirm.Unavailable:
		return nobody
	case answer.Outcome != confirm.Approved:
		return refusal.New(refusal.ConfirmationDenied, "the operator gave the tab back without doing it").WithFix("Tell the user what remains to be done.")
	}
	c.done("the operator handed the tab back")
	if reading, err := c.read(perceive.Request{}); err != nil {
		c.notifyOf(err)
	} else {
		c.showView(reading)
	}
	return nil
}
