package browser

import (
	"context"
	"slices"
	"time"

	"polder/internal/refusal"
)

// phase is how far a tab's navigation has come.
type phase int

const (
	idle phase = iota
	requested
	fetching
	parsing
	finishing
)

// phaseLimits is how long each phase is waited for. A request may come to
// nothing, and an image may never end.
var phaseLimits = [...]time.Duration{requested: time.Second, fetching: fetchLimit, parsing: 8 * time.Second, finishing: time.Second}

const (
	// backgroundLimit bounds the wait for requests, popups and downloads.
	backgroundLimit = 3 * time.Second
	// wholeLimit is how long after its start a document may still be waited for, to be read whole.
	wholeLimit      = 20 * time.Second
	unreadBodyLimit = 300 * time.Millisecond
	quietMS         = 30
	restlessMS      = 700
	// reserve is kept from a call's time for reading the page afterwards.
	reserve = 2 * time.Second
)

// Standing says why the wait after a gesture ended.
type Standing string

// The ways in which a page can stand.
const (
	Settled  Standing = "settled"
	Loading  Standing = "still loading"
	Waiting  Standing = "requests still running"
	Restless Standing = "page keeps changing"
	Stopped  Standing = ""
)

// Aftermath is what a page did after a gesture.
type Aftermath struct {
	Standing Standing `json:"-"`
	Quiet    bool     `json:"quiet"`
	// Mutated is true if the document changed at all.
	Mutated bool `json:"mutated"`
	// Invalid are the elements that the browser's validation refused.
	Invalid []int `json:"invalid"`
}

func (t *Tab) enter(p phase) {
	t.phase, t.phaseSince = p, time.Now()
	if p == parsing {
		t.refusePost = false
	}
}

// BeginGesture forgets what the last gesture left, and returns the time for Settle.
// After a gesture that the operator approved, pages may load outside the fence for a while.
func (t *Tab) BeginGesture(approved bool) time.Time {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	t.chooser, t.dragged, t.graceUntil = nil, nil, time.Time{}
	if !t.browser.headless {
		t.stage = t.askStage()
	}
	if t.dialog == nil {
		t.refusePost = false
	}
	if approved {
		t.graceUntil = time.Now().Add(graceLimit)
	}
	return time.Now()
}

// Settle waits for what began since a gesture: a navigation, requests, and the
// document going quiet. acted is the document of the gesture, if it had one.
func (t *Tab) Settle(ctx context.Context, since time.Time, acted *Document) Aftermath {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-reserve))
		defer cancel()
	}
	t.keepMinimised(ctx)
	after := Aftermath{Standing: Restless}
	for range 8 {
		standing := t.awaitActivity(ctx, since)
		if standing == Stopped || t.Fetching() || ctx.Err() != nil {
			return Aftermath{Standing: standing}
		}
		err := t.awaitQuiet(ctx, acted, &after)
		if refusal.Is(err, refusal.TabUnresponsive) && !t.Fetching() {
			return Aftermath{Standing: Restless}
		}
		t.browser.mu.Lock()
		_, until := t.activity(since)
		t.browser.mu.Unlock()
		if err == nil && !until.After(time.Now()) {
			if after.Standing = standing; standing == Settled && !after.Quiet {
				after.Standing = Restless
			}
			break
		}
	}
	return after
}

// Fetching reports whether the tab waits for a server, during which its page answers nothing.
func (t *Tab) Fetching() bool {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return t.phase == fetching
}

func (t *Tab) awaitQuiet(ctx context.Context, acted *Document, after *Aftermath) error {
	*after = Aftermath{Standing: Restless}
	if acted != nil && t.Document(acted.Serial) != nil {
		return acted.CallUnlessLeaving(ctx, after, "awaitQuiet", quietMS, restlessMS)
	}
	if !t.browser.Access(t.State().Origin).Readable() {
		after.Quiet = true
		return nil
	}
	main, err := t.Main(ctx)
	if err != nil {
		return err
	}
	return main.CallUnlessLeaving(ctx, after, "awaitQuiet", quietMS, restlessMS)
}

// awaitActivity waits until nothing is under way that is still worth waiting for.
func (t *Tab) awaitActivity(ctx context.Context, since time.Time) Standing {
	for {
		t.browser.mu.Lock()
		standing, until := t.activity(since)
		changed := t.browser.changed
		t.browser.mu.Unlock()
		if !until.After(time.Now()) {
			return standing
		}
		select {
		case <-changed:
		case <-time.After(time.Until(until)):
		case <-ctx.Done():
			return standing
		case <-t.browser.conn.Done():
			return Stopped
		}
	}
}

// activity returns what is under way, and until when it is worth waiting for.
func (t *Tab) activity(since time.Time) (Standing, time.Time) {
	if t.obstacle() != nil {
		return Stopped, time.Time{}
	}
	standing, until := Settled, time.Time{}
	if t.phase == requested && time.Since(t.phaseSince) > phaseLimits[requested] {
		t.phase = idle
	}
	background := since.Add(backgroundLimit)
	if t.phaseSince.After(since) {
		background = t.phaseSince.Add(backgroundLimit)
	}
	for _, began := range t.requests {
		if began.After(since) {
			standing, until = Waiting, background
		}
	}
	opening := slices.ContainsFunc(t.browser.tabs, func(popup *Tab) bool {
		return popup.Opener == t && popup.unannounced && popup.phase != idle && popup.phase != finishing && popup.dialog == nil
	})
	if opening || t.browser.isDownloading(t, since) {
		until = background
	}
	if t.phase != idle {
		standing = Loading
		if limit := t.phaseSince.Add(phaseLimits[t.phase]); limit.After(until) {
			until = limit
		}
	}
	return standing, until
}

// AwaitLoad waits until the tab has nothing left to load.
func (t *Tab) AwaitLoad(ctx context.Context) error {
	return t.browser.until(ctx, func() bool { return t.phase == idle || t.phase == requested || t.obstacle() != nil })
}

// AwaitWhole gives a document that is still arriving more time than Settle does.
// It returns false if the tab is loading still.
func (t *Tab) AwaitWhole(ctx context.Context) bool {
	t.browser.mu.Lock()
	limit := t.phaseSince.Add(wholeLimit)
	t.browser.mu.Unlock()
	ctx, cancel := context.WithDeadline(ctx, limit)
	defer cancel()
	return t.browser.until(ctx, func() bool { return t.phase != parsing || t.obstacle() != nil }) == nil
}

// AwaitArrival waits until a navigation under way has its answer.
func (t *Tab) AwaitArrival(ctx context.Context) error {
	return t.browser.until(ctx, func() bool { return t.phase != fetching || t.obstacle() != nil })
}
