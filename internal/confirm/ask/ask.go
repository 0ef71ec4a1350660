// Package ask puts a question to the operator, on the first channel that can show it.
package ask

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"polder/internal/confirm"
	"polder/internal/confirm/dialog"
	"polder/internal/confirm/elicitation"
	"polder/internal/confirm/notification"
	"polder/internal/confirm/portal"
	"polder/internal/confirm/portalnotify"
	"polder/internal/confirm/wording"
	"polder/internal/desktop"
)

// Settings say where and for how long to ask.
type Settings struct {
	// Channels are names from the profile, in the order to try them.
	Channels []string
	// Timeout runs from when the question shows. Zero is no limit.
	Timeout time.Duration
	// ReadingTime lengthens the second within which an approval is taken for a slip.
	ReadingTime time.Duration
	Desktop     desktop.Env
	// Elicit is nil unless the client can elicit and the operator declared it safe.
	Elicit confirm.Elicit
}

const (
	// A window can take the focus in mid-sentence, so an approval this early
	// may be a stray key or click. The question is then put again.
	tooSoon    = time.Second
	mostAsking = 3

	probePatience = 8 * time.Second
)

// Ask blocks until the operator answers, the timeout passes or ctx ends. It
// moves to the next channel only when one cannot show the question.
func Ask(ctx context.Context, s Settings, q confirm.Question) confirm.Answer {
	// A hand-over stays up for as long as the operator works.
	if q.Kind != confirm.HandOver {
		turn := screenOf(s.Desktop).turn(q.Session)
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-ctx.Done():
			return confirm.Answer{Outcome: confirm.Withdrawn}
		}
	}
	var obstacles []string
	for _, name := range s.Channels {
		channel, err := s.probe(ctx, name)
		if err == nil {
			var outcome confirm.Outcome
			if outcome, err = s.put(ctx, channel, q); err == nil {
				return confirm.Answer{Outcome: outcome, Channel: name}
			}
		}
		if ctx.Err() != nil {
			return confirm.Answer{Outcome: confirm.Withdrawn}
		}
		obstacles = append(obstacles, name+": "+err.Error())
	}
	if len(obstacles) == 0 {
		obstacles = []string{"confirm.channels is empty"}
	}
	return confirm.Answer{Outcome: confirm.Unavailable, Why: strings.Join(obstacles, "; ")}
}

// put shows the question on one channel, under our own timer.
func (s Settings) put(ctx context.Context, channel confirm.Channel, q confirm.Question) (confirm.Outcome, error) {
	showing := ctx
	if s.Timeout > 0 {
		var cancel context.CancelFunc
		showing, cancel = context.WithTimeout(ctx, s.Timeout)
		defer cancel()
	}
	for asked := range mostAsking {
		prompt := wording.Prompt(q, wording.Options{Languages: s.Desktop.Languages(), Again: asked > 0})
		var shownAt time.Time
		outcome, err := channel.Show(showing, prompt, func() { shownAt = time.Now() })
		// A click that was meant for the window above must not approve this one.
		if _, inClient := channel.(elicitation.Channel); !inClient {
			if uncovered := screenOf(s.Desktop).leave(q.Session); uncovered.After(shownAt) {
				shownAt = uncovered
			}
		}
		switch {
		case ctx.Err() != nil:
			return confirm.Withdrawn, nil
		case showing.Err() != nil:
			return confirm.Expired, nil
		case err != nil:
			return "", err
		case outcome != confirm.Approved && outcome != confirm.Always, time.Since(shownAt) >= max(tooSoon, s.ReadingTime):
			return outcome, nil
		}
	}
	return confirm.Refused, nil
}

// Available returns the channels that could show a question now, in order.
func Available(ctx context.Context, s Settings) []string {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	obstacles := make([]error, len(s.Channels))
	var probes sync.WaitGroup
	for i, name := range s.Channels {
		probes.Go(func() { _, obstacles[i] = s.probe(ctx, name) })
	}
	probes.Wait()

	available := []string{}
	for i, name := range s.Channels {
		if obstacles[i] == nil {
			available = append(available, name)
		}
	}
	return available
}

func (s Settings) probe(ctx context.Context, name string) (confirm.Channel, error) {
	var channel confirm.Channel
	sole := len(s.Channels) == 1
	switch name {
	case "portal":
		channel = portal.Channel{Bus: s.Desktop.Bus}
	case "notification":
		channel = notification.Channel{Bus: s.Desktop.Bus, Insist: sole}
	case "dialog":
		channel = dialog.Channel{Desktop: s.Desktop}
	case "portal-notification":
		channel = portalnotify.Channel{Bus: s.Desktop.Bus, Insist: sole}
	case "elicitation":
		channel = elicitation.Channel{Elicit: s.Elicit}
	default:
		return nil, errors.New("there is no such channel")
	}
	return channel, channel.Probe(ctx)
}
