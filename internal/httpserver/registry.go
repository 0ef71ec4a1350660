package httpserver

import (
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"polder/internal/profile"
	"polder/internal/session"
	"polder/internal/sessionstore"
	"polder/internal/vault"
)

// watchInterval is how soon the questions and tabs of a revoked token go. Its requests are refused at once.
const watchInterval = time.Second

// registry holds the sessions whose tokens have been used.
type registry struct {
	base    session.Options
	running sync.WaitGroup

	mu   sync.Mutex
	live map[string]*endpoint // by name
	// searched is when the vault was last searched for a caller that had failed too often.
	searched time.Time
	closed   bool
}

func newRegistry(base session.Options) *registry {
	return &registry{base: base, live: map[string]*endpoint{}}
}

func (r *registry) store() (sessionstore.Store, error) {
	path, err := profile.Path(r.base.ProfilePath)
	if err != nil {
		return sessionstore.Store{}, err
	}
	p, err := profile.Load(path)
	if err != nil {
		return sessionstore.Store{}, err
	}
	return sessionstore.In(vault.At(p.SecretsDir)), vault.Verify(p.SecretsDir)
}

// find returns a token's session. For a suspect it reads the vault once a second at most.
func (r *registry) find(token sessionstore.Digest, suspect bool) (*endpoint, error) {
	if e := r.known(token); e != nil {
		if r.isRevoked(e) {
			return nil, sessionstore.ErrUnknown
		}
		return e, nil
	}
	if suspect && !r.maySearch() {
		return nil, sessionstore.ErrUnknown
	}
	store, err := r.store()
	if err != nil {
		return nil, err
	}
	records, err := store.List()
	for _, record := range records {
		if record.Token.Equal(token) {
			return r.open(record)
		}
	}
	if err != nil {
		slog.Warn("a session was passed over", "cause", err)
	}
	return nil, sessionstore.ErrUnknown
}

func (r *registry) known(token sessionstore.Digest) *endpoint {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.live {
		if e.record.Token.Equal(token) {
			return e
		}
	}
	return nil
}

func (r *registry) maySearch() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.searched) < time.Second {
		return false
	}
	r.searched = time.Now()
	return true
}

// isRevoked is false while the vault cannot be read: the session then refuses
// every call itself, and status says why.
func (r *registry) isRevoked(e *endpoint) bool {
	store, err := r.store()
	if err != nil || !errors.Is(store.Check(e.record), sessionstore.ErrUnknown) {
		return false
	}
	// The vault may have closed between the two.
	if _, err := r.store(); err != nil {
		return false
	}
	e.end(errRevoked)
	return true
}

func (r *registry) open(record sessionstore.Record) (*endpoint, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, http.ErrServerClosed
	}
	if e := r.live[record.Name]; e != nil && e.record.Same(record) {
		return e, nil
	} else if e != nil {
		e.end(errRevoked)
	}
	e := newEndpoint(record, r.base)
	r.live[record.Name] = e
	r.running.Go(func() { r.watch(e) })
	slog.Info("a session began", "session", record.Name)
	return e, nil
}

// watch closes a session once it is revoked or the server stops.
func (r *registry) watch(e *endpoint) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for e.life.Err() == nil {
		select {
		case <-ticker.C:
			r.isRevoked(e)
		case <-e.life.Done():
		}
	}
	r.mu.Lock()
	if r.live[e.record.Name] == e {
		delete(r.live, e.record.Name)
	}
	r.mu.Unlock()
	e.close()
}

func (r *registry) close() {
	r.mu.Lock()
	r.closed = true
	live := slices.Collect(maps.Values(r.live))
	r.mu.Unlock()
	for _, e := range live {
		e.end(errStopping)
	}
	r.running.Wait()
}
