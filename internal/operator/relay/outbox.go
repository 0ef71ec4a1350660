package relay

import (
	"sync"
)

// outbox queues frames for one reader, so that a slow one delays nobody else.
type outbox struct {
	mu     sync.Mutex
	ready  *sync.Cond
	frames [][]byte
	size   int
	closed bool
}

func newOutbox() *outbox {
	o := new(outbox)
	o.ready = sync.NewCond(&o.mu)
	return o
}

// put queues a frame, and returns the bytes that were waiting before it.
func (o *outbox) put(frame []byte) (backlog int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	backlog = o.size
	if !o.closed {
		o.frames = append(o.frames, frame)
		o.size += len(frame)
		o.ready.Signal()
	}
	return backlog
}

func (o *outbox) backlog() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.size
}

func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed, o.frames = true, nil
	o.ready.Signal()
}

// deliver writes frames until the outbox closes or a write fails.
func (o *outbox) deliver(write func(frames [][]byte) error) {
	for {
		o.mu.Lock()
		for len(o.frames) == 0 && !o.closed {
			o.ready.Wait()
		}
		frames, size := o.frames, o.size
		o.frames = nil
		o.mu.Unlock()
		if frames == nil || write(frames) != nil {
			return
		}
		o.mu.Lock()
		o.size -= size
		o.mu.Unlock()
	}
}
