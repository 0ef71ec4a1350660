package session

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"polder/internal/confirm"
	"polder/internal/confirm/ask"
	"polder/internal/desktop"
	"polder/internal/refusal"
)

// timeToAct is kept from a call's time for what an approval allows.
const timeToAct = 6 * time.Second

// question is one that the operator is being asked. It outlives the call that
// posed it, but only a live call acts on its answer. Each slot (a tab, the
// sites, a limit) holds one.
type question struct {
	// key tells which later call may rejoin it.
	key   string
	facts confirm.Question
	// seal and evidenceDir belong to a question about a gesture.
	seal        seal
	evidenceDir string
	evidence    []string

	withdraw context.CancelFunc
	forms    chan *Form
	form     *Form

	// ended is closed once answer and answeredAt are set.
	ended      chan struct{}
	answer     confirm.Answer
	answeredAt time.Time
	// heeded is true once a refusal has been remembered.
	heeded bool
}

func (c *call) askSettings() ask.Settings {
	runDir := ""
	if c.vault != nil {
		runDir = c.vault.Run()
	}
	settings := ask.Settings{
		Channels: c.profile.Confirm.Channels,
		Timeout:  time.Duration(c.profile.Confirm.TimeoutS) * time.Second,
		Desktop:  desktop.Find(runDir),
	}
	if c.profile.Declarations.ClientDoesNotAutoConfirm {
		settings.Elicit = c.request.Elicit
	}
	return settings
}

// pose starts asking. Each of then runs when the question ends, whether or not a call is live.
func (c *call) pose(slot, key string, facts confirm.Question, then ...func(confirm.Answer)) *question {
	c.retire(slot)
	ctx, withdraw := context.WithCancel(context.WithoutCancel(c.client))
	q := &question{key: key, facts: facts, withdraw: withdraw, forms: make(chan *Form, 1), ended: make(chan struct{})}
	settings := c.askSettings()
	if c.elicitsByRetry() {
		settings.Elicit = q.elicitByRetry
	}
	if facts.Kind == confirm.HandOver {
		settings.Timeout = 0
	}
	facts.Session, facts.ModelText = c.options.Name, c.modelWords()
	c.questions[slot] = q
	go func() {
		defer close(q.ended)
		q.answer = ask.Ask(ctx, settings, facts)
		q.answeredAt = time.Now()
		for _, do := range then {
			do(q.answer)
		}
	}()
	return q
}

func (c *call) elicitsByRetry() bool {
	return c.request.FormsByRetry && c.profile.Declarations.ClientDoesNotAutoConfirm
}

// channels returns those that could show a question now.
func (c *call) channels() []string {
	settings := c.askSettings()
	if c.elicitsByRetry() {
		settings.Elicit = new(question).elicitByRetry
	}
	return ask.Available(c.ctx, settings)
}

// elicitByRetry hands a form to the call that awaits the question, and waits for the call that brings it back.
func (q *question) elicitByRetry(ctx context.Context, text string) (bool, error) {
	form := &Form{State: rand.Text(), Text: text, answer: make(chan bool, 1)}
	select {
	case q.forms <- form:
	case <-ctx.Done():
	}
	select {
	case approved := <-form.answer:
		return approved, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (q *question) hasEnded() bool {
	select {
	case <-q.ended:
		return true
	default:
		return false
	}
}

// await returns the answer to a slot's question, which is then spent, or says that it is pending.
func (c *call) await(slot string) (confirm.Answer, error) {
	q := c.questions[slot]
	if filled := c.request.Filled; q.form != nil && filled != nil && filled.State == q.form.State {
		q.form.answer <- filled.Approved
		q.form = nil
	}
	if q.form == nil {
		select {
		case <-q.ended:
		case q.form = <-q.forms:
		case <-time.After(time.Until(c.deadline) - timeToAct):
		case <-c.client.Done():
		}
	}
	isHandOver := q.facts.Kind == confirm.HandOver
	switch {
	case c.client.Err() != nil:
		if !isHandOver {
			c.retire(slot)
		}
		return confirm.Answer{}, c.client.Err()
	case q.hasEnded() && time.Until(c.deadline) > timeToAct/2:
		c.entry.Channel, c.entry.Answer = q.answer.Channel, string(q.answer.Outcome)
		c.answers++
		c.spend(slot)
		return q.answer, nil
	}
	if !q.hasEnded() {
		c.form = q.form
	}
	if isHandOver {
		return confirm.Answer{}, refusal.New(refusal.HandOverPending, "the operator still has the tab").WithFix("Call hand_over again to go on waiting.")
	}
	return confirm.Answer{}, refusal.New(refusal.ConfirmationPending, "the operator is being asked and has not answered yet, so nothing was done").
		WithFix("Make the same call again to go on waiting. Another gesture in this tab withdraws the question.")
}

// retire ends a slot's question, if it has one, without acting on it.
func (s *Session) retire(slot string) {
	q := s.questions[slot]
	if q == nil {
		return
	}
	outcome := confirm.Withdrawn
	if q.hasEnded() {
		outcome = q.answer.Outcome
	}
	s.unjournaled = append(s.unjournaled, fmt.Sprintf("an earlier question (%s %s) led to nothing: %s", q.facts.Kind, q.facts.Origin, outcome))
	s.spend(slot)
}

// spend empties a slot, and remembers a refusal.
func (s *Session) spend(slot string) {
	q := s.questions[slot]
	delete(s.questions, slot)
	s.heed(q)
	q.withdraw()
}
