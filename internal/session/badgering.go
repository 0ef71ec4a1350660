package session

import (
	"slices"
	"time"

	"polder/internal/confirm"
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

func (m *refusalMemory) add(q *question) {
	*m = append(*m, pastRefusal{facts: q.facts, at: q.answeredAt, explicit: q.answer.Outcome == confirm.Refused})
}

// bar refuses a question that must not be shown yet. The route does not matter:
// Enter on a button is the same request as a click on it.
func (m *refusalMemory) bar(facts confirm.Question) error {
	*m = slices.DeleteFunc(*m, func(past pastRefusal) bool { return time.Since(past.at) > refusalSpan })
	for i, past := range *m {
		wait := time.Until(past.at.Add(respite))
		same := past.facts.Kind == facts.Kind && past.facts.Origin == facts.Origin && past.facts.Label == facts.Label && past.facts.Row == facts.Row
		switch {
		case wait <= 0:
		case same && past.explicit:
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
