package session

import (
	"slices"
	"time"

	"polder/internal/confirm"
	"polder/internal/origin"
	"polder/internal/refusal"
)

const (
	// respite is how long a refused question is not asked again, and how long
	// all are held back after manyRefusals within refusalSpan.
	respite      = 2 * time.Minute
	refusalSpan  = 5 * time.Minute
	manyRefusals = 3
)

// refusalMemory keeps a model from wearing the operator down.
type refusalMemory []pastRefusal

type pastRefusal struct {
	facts confirm.Question
	at    time.Time
	// explicit is false for a question that only ran out of time.
	explicit bool
}

// heed remembers a question that has ended in a refusal or run out of time.
func (s *Session) heed(q *question) {
	if q.heeded || !q.hasEnded() || (q.answer.Outcome != confirm.Refused && q.answer.Outcome != confirm.Expired) {
		return
	}
	q.heeded = true
	if q.facts.Kind != confirm.NewSite {
		s.refusals = append(s.refusals, pastRefusal{facts: q.facts, at: q.answeredAt, explicit: q.answer.Outcome == confirm.Refused})
	} else if site, err := origin.Parse(q.facts.Origin); err == nil {
		s.discovery.refused = append(s.discovery.refused, site)
	}
}

// bar refuses a question that must not be shown yet. A refusal counts even if
// no call has collected it, or the model could ask again from another tab.
func (s *Session) bar(facts confirm.Question) error {
	for _, q := range s.questions {
		s.heed(q)
	}
	return s.refusals.bar(facts)
}

// sameRequest disregards the route: Enter on a button asks what a click on it
// does, and so does its address, which comes without a row and perhaps without a label.
func sameRequest(a, b confirm.Question) bool {
	switch {
	case a.Kind != b.Kind || a.Origin != b.Origin:
		return false
	case loadsAddress(a) || loadsAddress(b):
		return a.SendsTo != "" && b.SendsTo != "" && (standsFor(a.SendsTo, b.SendsTo) || standsFor(b.SendsTo, a.SendsTo))
	}
	return a.Label == b.Label && a.Row == b.Row && a.Context == b.Context
}

func loadsAddress(q confirm.Question) bool { return q.Tool == "navigate" || q.Tool == "open_tab" }

func (m *refusalMemory) bar(facts confirm.Question) error {
	*m = slices.DeleteFunc(*m, func(past pastRefusal) bool { return time.Since(past.at) > refusalSpan })
	for i, past := range *m {
		wait := time.Until(past.at.Add(respite))
		switch {
		case wait <= 0:
		case past.explicit && sameRequest(past.facts, facts):
			return barred("the operator has just refused this", wait)
		case i+1 >= manyRefusals:
			return barred("the operator has refused or passed over several questions", wait)
		}
	}
	return nil
}

func barred(why string, wait time.Duration) error {
	return refusal.New(refusal.ConfirmationDenied, "%s, so they were not asked again and nothing was done", why).
		WithFix("Do not retry or look for another way: tell the user. No such question is shown for %d s.", int(wait.Seconds())+1)
}
