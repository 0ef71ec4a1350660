// Package audit shows the journal to a person, as a table or as a page, and
// prunes its evidence. All text in a record is treated as a stranger's.
package audit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"polder/internal/confirm"
	"polder/internal/journal"
	"polder/internal/refusal"
)

// Call is a call's own record or, if it has none, that of its intent.
type Call struct {
	journal.Record
	// Altered is set when the record does not match its hash.
	Altered bool
}

// Selection is the calls that a filter keeps, oldest first.
type Selection struct {
	Calls []Call
	// Matched counts the calls before Filter.Last was applied.
	Matched int
	Verdict journal.Verdict
}

// Select reads the journal in dir.
func Select(dir string, filter Filter) (s Selection, err error) {
	keep := func(c Call) {
		if !filter.matches(c.Record) {
			return
		}
		s.Matched++
		if s.Calls = append(s.Calls, c); filter.Last > 0 && len(s.Calls)/2 >= filter.Last {
			s.Calls = slices.Delete(s.Calls, 0, filter.Last)
		}
	}
	intents := map[string]Call{}
	s.Verdict, err = journal.Read(dir, func(line journal.Line) {
		c := Call{line.Record, line.Altered}
		intent, announced := intents[c.Operation]
		delete(intents, c.Operation)
		if announced {
			c.completeFrom(intent)
		}
		if c.Phase == journal.PhaseIntent {
			intents[c.Operation] = c
		} else {
			keep(c)
		}
	})
	for _, intent := range intents {
		if filter.matches(intent.Record) {
			s.Matched++
			s.Calls = append(s.Calls, intent)
		}
	}
	slices.SortStableFunc(s.Calls, func(a, b Call) int { return cmp.Compare(a.Sequence, b.Sequence) })
	s.Calls = lastOf(s.Calls, filter.Last)
	return s, err
}

// Lines emits the stored text of the lines that the filter keeps.
func Lines(dir string, filter Filter, emit func(line []byte)) (journal.Verdict, error) {
	var held [][]byte
	verdict, err := journal.Read(dir, func(line journal.Line) {
		switch {
		case !filter.matches(line.Record):
		case filter.Last == 0:
			emit(line.Raw)
		default:
			held = lastOf(append(held, slices.Clone(line.Raw)), filter.Last)
		}
	})
	for _, line := range held {
		emit(line)
	}
	return verdict, err
}

func lastOf[T any](all []T, count int) []T {
	if count == 0 {
		return all
	}
	return all[max(len(all)-count, 0):]
}

func (c *Call) completeFrom(intent Call) {
	c.Altered = c.Altered || intent.Altered
	c.Answer, c.Channel, c.Category = cmp.Or(c.Answer, intent.Answer), cmp.Or(c.Channel, intent.Channel), cmp.Or(c.Category, intent.Category)
	later := slices.DeleteFunc(c.Evidence, func(path string) bool { return slices.Contains(intent.Evidence, path) })
	c.Evidence = slices.Concat(intent.Evidence, later)
}

// tone is how a call ended, in broad terms.
type tone string

const (
	done    tone = "done"
	waiting tone = "waiting"
	refused tone = "refused"
)

func toneOf(r journal.Record) tone {
	switch {
	case r.Outcome == journal.OK:
		return done
	case r.Outcome == "", r.Outcome == journal.Cancelled, isPending(r):
		return waiting
	}
	return refused
}

func isPending(r journal.Record) bool {
	return r.Outcome == string(refusal.ConfirmationPending) || r.Outcome == string(refusal.HandOverPending)
}

func wasAsked(r journal.Record) bool {
	return r.Answer != "" && r.Answer != string(confirm.Unavailable) || isPending(r)
}

func (c Call) outcome() string {
	if c.Phase == journal.PhaseIntent {
		return "unfinished"
	}
	return c.Outcome
}

// element names what was acted on. The page's words are quoted so that they
// cannot pass for Polder's.
func (c Call) element() string {
	var parts []string
	if c.Role != "" {
		parts = append(parts, c.Role)
	} else if c.Mark != 0 {
		parts = append(parts, "mark "+strconv.Itoa(c.Mark))
	}
	if c.Name != "" {
		parts = append(parts, quote(c.Name))
	}
	if c.Credential != "" {
		parts = append(parts, "with credential "+c.Credential)
	}
	return strings.Join(parts, " ")
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// decision says why the call had to wait for the operator, and what came of that.
func (c Call) decision() string {
	answer, known := map[confirm.Outcome]string{
		confirm.Approved:       "you approved",
		confirm.ApprovedBefore: "you approved what opened it",
		confirm.Always:         "you allowed the site always",
		confirm.Refused:        "you refused",
		confirm.Expired:        "no answer came",
		confirm.Withdrawn:      "the question was withdrawn",
		confirm.Unavailable:    "you could not be asked",
	}[confirm.Outcome(c.Answer)]
	if !known {
		answer = c.Answer
	}
	if answer != "" && c.Channel != "" {
		answer += " (" + c.Channel + ")"
	}
	if category := strings.ReplaceAll(c.Category, "_", " "); category != "" && answer != "" {
		return category + ": " + answer
	} else if category != "" {
		return category
	}
	return answer
}

// warnings are what a reader must not miss about the record itself.
func (c Call) warnings() (all []string) {
	if c.Altered {
		all = append(all, "this record was altered")
	}
	if c.Phase == journal.PhaseIntent {
		all = append(all, "check on the site whether this took place")
	}
	return all
}
