package ask

import (
	"sync"
	"time"

	"polder/internal/desktop"
)

// screen is what this process has put on one desktop.
type screen struct {
	mu sync.Mutex
	// turns lets each session have one question up at a time, so that a model
	// cannot have one approved while the operator reads another. Sessions do
	// not wait for each other.
	turns map[string]chan struct{}
	// cleared is when each session's last question left.
	cleared map[string]time.Time
}

var screens sync.Map

func screenOf(env desktop.Env) *screen {
	s, _ := screens.LoadOrStore([3]string{env.Bus, env.Display, env.Wayland}, &screen{turns: map[string]chan struct{}{}, cleared: map[string]time.Time{}})
	return s.(*screen)
}

func (s *screen) turn(session string) chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turns[session] == nil {
		s.turns[session] = make(chan struct{}, 1)
	}
	return s.turns[session]
}

// leave notes that a session's question has gone. It returns when the last of
// any other session's went, which may be when this one was uncovered.
func (s *screen) leave(session string) (uncovered time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleared[session] = time.Now()
	for other, at := range s.cleared {
		if other != session && at.After(uncovered) {
			uncovered = at
		}
	}
	return uncovered
}
