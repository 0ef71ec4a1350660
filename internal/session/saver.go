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
)

// saver keeps the cookies and local storage of a session's own context in the
// vault. The browser holds them only in memory.
type saver struct {
	browser *browser.Browser
	vault   *vault.Vault
	record  sessionstore.Record
	stop    context.CancelFunc
	stopped chan struct{}

	mu    sync.Mutex
	saved sitedata.Data
}

func startSaver(b *browser.Browser, v *vault.Vault, record sessionstore.Record, saved sitedata.Data) *saver {
	ctx, stop := context.WithCancel(context.Background())
	s := &saver{browser: b, vault: v, record: record, saved: saved, stop: stop, stopped: make(chan struct{})}
	go func() {
		defer close(s.stopped)
		ticker := time.NewTicker(saveInterval)
		defer ticker.Stop()
		for b.Alive() {
			select {
			case <-ticker.C:
				_ = s.saveAll(ctx) // if it goes on failing, the next call says so
			case <-ctx.Done():
				return
			}
		}
	}()
	return s
}

func (s *saver) saveAll(ctx context.Context) error {
	reading, cancel := context.WithTimeout(ctx, savePatience)
	defer cancel()
	return errors.Join(s.browser.ReadLeftOrigins(reading), s.save(ctx))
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
	<-s.stopped
	if !s.browser.Alive() {
		return
	}
	if err := s.saveAll(ctx); err != nil && !errors.Is(err, sessionstore.ErrUnknown) {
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
