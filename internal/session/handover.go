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
	slot := handOverSlot(c.tab)
	if c.questions[slot] == nil {
		if err := c.beginHandOver(); err != nil {
			return err
		}
	}
	answer, err := c.await(slot)
	switch {
	case err != nil:
		return err
	case !handsBack(answer):
		return refusal.New(refusal.ConfirmationUnavailable, "the operator's window went without an answer, so they keep tab %s", c.tab.ID).
			WithFix("Call hand_over to show it again, or close_tab.").WithCommand("polder confirm-test")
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

func (c *call) beginHandOver() error {
	t := c.tab
	// The fence must not lift, even for a moment, unless someone can take over.
	if len(c.channels()) == 0 {
		return refusal.New(refusal.ConfirmationUnavailable, "the operator cannot be told, so nothing was done").
			WithFix("Tell the user what needs doing.").WithCommand("polder confirm-test")
	}
	facts := confirm.Question{Kind: confirm.HandOver, Origin: t.handedAt, Tool: c.request.Tool}
	if state := t.State(); !state.HandedOver {
		facts.Origin = state.Origin.String()
	}
	if err := c.bar(facts); err != nil {
		return err
	}
	c.retire(t.ID)
	c.entry.Origin, c.acted = facts.Origin, true
	// What the operator does there is neither covered by an approval nor shown by an old picture.
	t.handedAt, t.approval, t.picture = facts.Origin, approval{}, documentPicture{}
	t.SetHandedOver(true)
	t.BringToFront(c.ctx)
	c.pose(handOverSlot(t), handOverSlot(t), facts, func(answer confirm.Answer) {
		if handsBack(answer) {
			t.SetHandedOver(false)
		}
	})
	return nil
}

// handsBack is false if the window expired or died: the operator may be typing a card's number.
func handsBack(answer confirm.Answer) bool {
	return answer.Outcome == confirm.Approved || answer.Outcome == confirm.Refused
}
