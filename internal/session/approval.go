package session

import (
	"reflect"
	"time"

	"polder/internal/browser"
	"polder/internal/confirm"
	"polder/internal/gate"
	"polder/internal/journal"
	"polder/internal/origin"
	"polder/internal/profile"
	"polder/internal/refusal"
)

// approvalLife is how long an approval that nothing has used stays good.
const approvalLife = time.Minute

// approval is the last locked gesture that was made in a tab. It covers one dialog that repeats its question.
type approval struct {
	verdict gate.Verdict
	site    origin.Origin
	at      time.Time
	// dialog is the one that the gesture opened, if it did.
	dialog *browser.Dialog
}

// judge applies the site's rules and the gate to a step, and sets the question that it needs.
func (c *call) judge(s *step) error {
	if err := c.consultGate(s); err != nil {
		return err
	}
	if s.isChange() {
		if err := c.checkChangeable(s.site); err != nil {
			return err
		}
	}
	if s.isLocked() {
		if err := s.demandSameRow(); err != nil {
			return err
		}
		c.rememberLock(s)
		c.entry.Category, c.entry.Reasons = string(s.verdict.Category), nil
		for _, reason := range s.verdict.Reasons {
			c.entry.Reasons = append(c.entry.Reasons, string(reason))
		}
	}
	// A dialog has no mark for submit_final, and accepting one always asks.
	if err := c.checkFinal(s.verdict); err != nil && s.action.Gesture != gate.AcceptDialog {
		return err
	}
	switch {
	case s.isLocked():
		s.question = c.questionOn(s, confirm.LockedAction)
	case s.foreignForm != "":
		s.question = c.questionOn(s, confirm.ForeignForm)
	case s.isChange() && (c.asksEachChange(s.site) || c.tab != nil && c.asksEachChange(c.tab.State().Origin)):
		s.question = c.questionOn(s, confirm.EachChange)
	}
	return nil
}

// checkFinal refuses a final action that the profile keeps for submit_final.
func (c *call) checkFinal(verdict gate.Verdict) error {
	if !verdict.Final || c.profile.FinalActions != profile.Separate || c.request.Tool == submitFinalTool {
		return nil
	}
	return refusal.New(refusal.FinalActionRequired, "this would send, publish, pay or delete, so it was not done").
		WithFix("Call submit_final on the button or link that does it, with a summary. If there is none, call hand_over.")
}

// consultGate sets a step's verdict, and asks the page for more where that could alter it.
func (c *call) consultGate(s *step) error {
	s.action.Declared = c.declare(s)
	if s.action.Gesture == gate.Change && s.action.Control.Deferred {
		watched, err := s.target.Document.IsWatched(c.ctx, s.target.Control.Node)
		if err != nil {
			return err
		}
		s.action.Control.Deferred = !watched
	}
	s.verdict = gate.Judge(s.action)
	for _, other := range s.also {
		if verdict := gate.Judge(other); !s.isLocked() && (verdict.Final || !s.verdict.Final) {
			s.verdict = verdict
		}
	}
	if s.verdict.Category != gate.Payment || s.target == nil {
		return nil
	}
	var page string
	err := s.target.Document.Call(c.ctx, &page, "widerText", s.target.Control.Node)
	s.verdict.AddTotals(page)
	return err
}

// declare returns the lock that the model has put on a step's element, now or before.
func (c *call) declare(s *step) gate.Category {
	if s.target == nil || s.action.Gesture == gate.Type || s.action.Gesture == "" {
		return gate.Unlocked
	}
	switch category := gate.Category(c.args.IntentCategory); category {
	case gate.Payment, gate.Deletion, gate.SecretChange:
		c.declared[s.target.Control.Ref] = category
	}
	return c.declared[s.target.Control.Ref]
}

// gestureSlot holds the question about a gesture in the call's tab, or in the tab that it would open.
func (c *call) gestureSlot() string {
	if c.tab == nil {
		return "new tab"
	}
	return c.tab.ID
}

// obtainApproval returns nil once the operator has approved the step.
func (c *call) obtainApproval(s *step) error {
	slot := c.gestureSlot()
	q := c.questions[slot]
	if q != nil && (!reflect.DeepEqual(q.facts, *s.question) || q.seal != s.seal()) {
		c.retire(slot)
		return changedMeanwhile()
	}
	if q == nil {
		if err := c.bar(*s.question); err != nil {
			return err
		}
		if err := c.prepareQuestion(s); err != nil {
			return err
		}
		q = c.pose(slot, c.request.gesture(), *s.question, c.present(s)...)
		q.seal, q.evidenceDir, q.evidence = s.seal(), c.evidenceDir, c.entry.Evidence
	}
	c.evidenceDir, c.entry.Evidence = q.evidenceDir, q.evidence
	if s.target != nil && !q.hasEnded() {
		s.target.Document.Highlight(c.ctx, s.target.Control.Node)
	}
	answer, err := c.await(slot)
	if err != nil {
		return err
	}
	return unlessApproved(answer, time.Since(q.answeredAt), subjectOf(s))
}

// prepareQuestion spares the operator a question about what cannot be done, and keeps what they will be shown.
func (c *call) prepareQuestion(s *step) error {
	if s.target != nil && s.needsReach {
		if err := s.target.Reach(c.ctx); err != nil {
			return c.explainGesture(s, err)
		}
	}
	if !s.isLocked() {
		return nil
	}
	return c.keepEvidence("before")
}

// present brings a step's tab to the front, so that its highlight can be seen,
// and returns what to do when the question ends.
func (c *call) present(s *step) []func(confirm.Answer) {
	t, document := c.tab, s.document()
	if document == nil || !c.browser.HasWindow() {
		return nil
	}
	// An operator who answers in the client is not taken away from it.
	if channels := c.channels(); len(channels) > 0 && channels[0] != "elicitation" && document.Call(c.ctx, nil, "holdInput") == nil {
		t.BringToFront(c.ctx)
	}
	return []func(confirm.Answer){func(confirm.Answer) {
		t.HideHighlight()
		document.Post("releaseInput")
	}}
}

func subjectOf(s *step) string {
	switch {
	case s.verdict.Category == gate.Payment:
		return "this payment"
	case s.verdict.Category == gate.Deletion:
		return "this deletion"
	case s.verdict.Category == gate.SecretChange:
		return "this change of a secret"
	case s.foreignForm != "":
		return "typing a credential into a form that goes to another site"
	}
	return "this action"
}

func unlessApproved(answer confirm.Answer, age time.Duration, subject string) error {
	switch {
	case answer.Outcome == confirm.Approved && age <= approvalLife:
		return nil
	case answer.Outcome == confirm.Approved:
		return refusal.New(refusal.ConfirmationExpired, "the operator approved %s over a minute ago, which has lapsed, so nothing was done", subject).
			WithFix("Make the call again to ask anew.")
	case answer.Outcome == confirm.Expired:
		return refusal.New(refusal.ConfirmationExpired, "the operator did not answer the question about %s, so nothing was done", subject).
			WithFix("Ask the user to watch their desktop before you try again.")
	case answer.Outcome == confirm.Unavailable:
		return refusal.New(refusal.ConfirmationUnavailable, "%s needs the operator's approval and they cannot be asked, so nothing was done", subject).
			WithFix("Tell the user: they can do it themselves, or set up a way to be asked.").WithCommand("polder confirm-test")
	}
	return refusal.New(refusal.ConfirmationDenied, "the operator refused %s, so nothing was done", subject).
		WithFix("Do not retry or look for another way: tell the user.")
}

func changedMeanwhile() error {
	return refusal.New(refusal.ElementStale, "the element, its target or its amounts changed while the operator was being asked, so nothing was done").
		WithFix("Call observe and check what changed before you try again.")
}

// covers reports whether the approval of one step also serves another of the same call.
func covers(approved, s *step) bool {
	switch {
	case s.question == nil:
		return true
	case approved == nil || approved.question == nil || approved.site != s.site:
		return false
	case s.question.Kind == confirm.EachChange:
		return true
	case s.question.Kind == confirm.ForeignForm:
		return approved.foreignForm == s.foreignForm
	}
	return !approved.spent && sameFacts(approved, s)
}

// recordIntent puts a locked gesture on the disk before it is made.
func (c *call) recordIntent() error {
	entry := c.entry
	entry.Phase, entry.Tab = journal.PhaseIntent, c.tab.ID
	if err := c.record(entry); err != nil {
		return err
	}
	return c.journal.Sync()
}
