package session

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"sync"
	"time"

	"polder/internal/browser"
	"polder/internal/sessionstore"
	"polder/internal/sitedata"
	"polder/internal/vault"
)

const (
	// saveInterval bounds what a crash loses of changes made between calls, by a page or by the operator.
	saveInterval = time.Second
	savePatience = 5 * time.Second
	// readPatience bounds a reading of the origins that were left, and is the pause after one that failed.
	// Each costs the browser a process: quick retries by many sessions would keep a slow one from ever catching up.
	readPatience = time.Minute
)

// saver keeps the cookies and local storage of a session's own context in the
// vault. The browser holds them only in memory.
type saver struct {
	browser *browser.Browser
	vault   *vault.Vault
	record  sessionstore.Record
	stop    context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	saved sitedata.Data
}

func startSaver(b *browser.Browser, v *vault.Vault, record sessionstore.Record, saved sitedata.Data) *saver {
	ctx, stop := context.WithCancel(context.Background())
	s := &saver{browser: b, vault: v, record: record, saved: saved, stop: stop}
	s.running.Go(func() {
		for s.pause(ctx, saveInterval) {
			_ = s.save(ctx) // if it goes on failing, the next call says so
		}
	})
	s.running.Go(func() {
		for wait := saveInterval; s.pause(ctx, wait); {
			wait = saveInterval
			if s.readLeftOrigins(ctx, readPatience) != nil {
				wait = readPatience
			}
		}
	})
	return s
}

// pause reports whether there is still a context to save once the time has passed.
func (s *saver) pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return s.browser.Alive()
	case <-ctx.Done():
		return false
	}
}

func (s *saver) readLeftOrigins(ctx context.Context, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return s.browser.ReadLeftOrigins(ctx)
}

// save writes what the context holds, if that has changed.
func (s *saver) save(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, savePatience)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	data, err := s.browser.SiteData(ctx)
	if err != nil || reflect.DeepEqual(data, s.saved) {
		return err
	}
	if err := vault.Verify(s.vault.SecretsDir()); err != nil {
		return err
	}
	if err := sessionstore.In(s.vault).SaveSiteData(s.record, data); err != nil {
		return err
	}
	s.saved = data
	return nil
}

// close saves a last time.
func (s *saver) close(ctx context.Context) {
	s.stop()
	s.running.Wait()
	if !s.browser.Alive() {
		return
	}
	err := errors.Join(s.readLeftOrigins(ctx, savePatience), s.save(ctx))
	if err != nil && !errors.Is(err, sessionstore.ErrUnknown) {
		slog.Warn("a session's latest cookies were not saved", "session", s.record.Name, "cause", err)
	}
}

// saveSiteData runs before a call returns, so that a sign-in which the model has seen succeed is not lost.
func (c *call) saveSiteData() {
	if c.saver == nil || c.ctx.Err() != nil {
		return
	}
	if err := c.saver.save(c.ctx); err != nil && c.browser.Alive() && c.ctx.Err() == nil {
		c.notify("warning: this session's cookies could not be saved in the vault, so a restart may sign it out")
	}
}
