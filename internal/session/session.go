// Package session is the one path that every call takes: profile, vault,
// journal, limits, tab, site, element, gate, the operator's answer, the gesture,
// what changed, and the exit.
package session

import (
	"context"
	"sync"
	"time"

	"polder/internal/browser"
	"polder/internal/gate"
	"polder/internal/perceive"
	"polder/internal/reply"
	"polder/internal/sessionstore"
	"polder/internal/view"
)

// CallLimit is how long after its arrival a call has returned.
const CallLimit = 49500 * time.Millisecond

// Options say whose session it is and how it answers.
type Options struct {
	// ProfilePath is the value of --profile, and may be empty.
	ProfilePath string
	Format      reply.Format
	// Record is that of an HTTP session. On stdio its Name is empty.
	sessionstore.Record
}

// Session is one model's use of the browser. Apart from the queue, its state
// belongs to the call whose turn it is.
type Session struct {
	options Options
	exit    reply.Exit

	queueMu sync.Mutex
	// lastTurn is closed when the call that was queued last has ended.
	lastTurn chan struct{}

	browser *browser.Browser
	// saver is nil unless the session has a browser context of its own.
	saver *saver
	// attachedTo tells when the profile has come to name another browser.
	attachedTo endpoint
	tabs       map[string]*tab
	current    string

	reader perceive.Reader
	marks  view.Marks
	// declared keeps a lock that the model added, so that leaving it out later removes nothing.
	declared map[view.Ref]gate.Category
	links    linkMemory
	pagings  []*paging
	serials  serials

	rules     ruleWatch
	discovery discovery
	usage     usage
	questions map[string]*question
	refusals  refusalMemory
	// unjournaled holds what happened between calls, for the next line.
	unjournaled []string
}

// New makes a session. It reads nothing and attaches to nothing until its first call.
func New(options Options) *Session {
	s := &Session{
		options:   options,
		lastTurn:  make(chan struct{}),
		tabs:      map[string]*tab{},
		declared:  map[view.Ref]gate.Category{},
		questions: map[string]*question{},
	}
	s.exit = reply.Exit{Format: options.Format, Secrets: &s.reader.Secrets}
	close(s.lastTurn)
	return s
}

// Turn is a place in the session's queue. Its holder must End it.
type Turn struct {
	session  *Session
	deadline time.Time
	ready    <-chan struct{}
	ended    chan struct{}
}

// Queue takes the next place. Calls run one at a time, in the order of their turns.
func (s *Session) Queue() *Turn {
	s.queueMu.Lock()
	defer s.queueMu.Unlock()
	turn := &Turn{session: s, deadline: time.Now().Add(CallLimit), ready: s.lastTurn, ended: make(chan struct{})}
	s.lastTurn = turn.ended
	return turn
}

// End lets the next call run, once those before this one have ended too.
func (t *Turn) End() {
	go func() {
		<-t.ready
		close(t.ended)
	}()
}

// Close withdraws the open questions and detaches. The browser stays, and so
// do the tabs, unless they are in a context of the session's own.
func (s *Session) Close(ctx context.Context) { s.inTurn(ctx, func() { s.detach(ctx) }) }

// inTurn runs work once the calls under way have ended, unless ctx ends first.
func (s *Session) inTurn(ctx context.Context, work func()) {
	turn := s.Queue()
	defer turn.End()
	select {
	case <-turn.ready:
		work()
	case <-ctx.Done():
	}
}
