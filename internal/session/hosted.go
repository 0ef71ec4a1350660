package session

import (
	"context"
	"path/filepath"

	"polder/internal/browser"
	"polder/internal/profile"
	"polder/internal/sessionstore"
	"polder/internal/vault"
)

func (s *Session) isHosted() bool { return s.options.Name != "" }

// settingsInForce reads the profile and, for an HTTP session, its own rules.
// Those are in the vault: while it is closed, the session has no site.
func (c *call) settingsInForce() (*profile.Profile, error) {
	base, err := profile.Load(c.profilePath)
	if err != nil || !c.isHosted() {
		return base, err
	}
	c.profile = base.SessionDefaults()
	if err := vault.Verify(base.SecretsDir); err != nil {
		return nil, err
	}
	store := sessionstore.In(vault.At(base.SecretsDir))
	if err := store.Check(c.options.Record); err != nil {
		return nil, err
	}
	return base.InForceFor(store.RulesPath(c.options.Name))
}

// updateRules edits the profile, or the rules of an HTTP session.
func (c *call) updateRules(change func(*profile.Profile) error) error {
	if !c.isHosted() {
		return profile.Update(c.profilePath, change)
	}
	return c.profile.UpdateSession(sessionstore.In(c.vault).RulesPath(c.options.Name), change)
}

// openVault returns the vault as this session sees it.
func (c *call) openVault() (*vault.Vault, error) {
	v, err := vault.Open(c.profile.SecretsDir)
	if err != nil || !c.isHosted() {
		return v, err
	}
	return v.Session(c.options.Name)
}

// ledgerDir holds the lists of tabs that this session may close once their server has ended.
func (c *call) ledgerDir() string {
	if c.isHosted() {
		return filepath.Join(c.vault.Run(), "session-tabs", c.options.Name)
	}
	return filepath.Join(c.vault.Run(), "tabs")
}

// isolate gives an HTTP session a context of its own, as it was last saved.
func (c *call) isolate(ctx context.Context, b *browser.Browser) error {
	if !c.isHosted() || c.options.SharedProfile {
		return nil
	}
	saved, err := sessionstore.In(c.vault).SiteData(c.options.Name)
	if err != nil {
		return err
	}
	err = b.Isolate(ctx, browser.Isolation{Saved: saved, Incoming: filepath.Join(c.vault.Dir(), "incoming"), Downloads: c.vault.Downloads()})
	if err == nil {
		c.saver = startSaver(b, c.vault, c.options.Record, saved)
	}
	return err
}

// CloseTabs is for a session that will not come back.
func (s *Session) CloseTabs(ctx context.Context) {
	s.inTurn(ctx, func() {
		if s.browser == nil {
			return
		}
		for slot := range s.questions {
			s.retire(slot)
		}
		for _, open := range s.browser.Tabs() {
			_ = open.Close(ctx) // it fails only if the browser has gone, and the tab with it
		}
	})
}
