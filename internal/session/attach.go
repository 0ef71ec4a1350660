package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"polder/internal/browser"
	"polder/internal/devtools"
	"polder/internal/origin"
)

const attachPatience = 15 * time.Second

// endpoint is where a profile's browser is reached.
type endpoint struct {
	secretsDir string
	port       int
}

// serials number what a session names. None is used twice, whatever the browser does.
type serials struct {
	snapshot, paging int
	tab              tabSerial
}

// attach connects to the browser unless the connection stands, and puts up the fence.
func (c *call) attach() error {
	wanted := endpoint{c.profile.SecretsDir, c.profile.Browser.DebugPort}
	if c.browser != nil && (!c.browser.Alive() || c.attachedTo != wanted) {
		if len(c.browser.Tabs()) > 0 {
			c.notify("the connection to the browser ended since the last call: earlier tabs and marks are no longer valid")
		}
		c.detach(c.ctx)
	}
	if c.browser == nil {
		ctx, cancel := context.WithTimeout(c.ctx, attachPatience)
		defer cancel()
		transport, err := c.dial(ctx)
		if err != nil {
			return err
		}
		attached, err := browser.Attach(ctx, transport, c.serials.tab.next)
		if err != nil {
			return err
		}
		// Putting back a session's storage may take longer than attaching.
		if err := c.isolate(c.ctx, attached); err != nil {
			attached.Close()
			return err
		}
		c.browser, c.attachedTo = attached, wanted
	}
	return c.raiseFence()
}

func (c *call) dial(ctx context.Context) (devtools.Transport, error) {
	if port := c.profile.Browser.DebugPort; port != 0 {
		return browser.DialPort(ctx, port, c.profile.Browser.ProfileDir)
	}
	conn, err := c.vault.DialRelay(ctx)
	if err != nil {
		return nil, err
	}
	return devtools.Stream(conn), nil
}

func (c *call) raiseFence() error {
	rules := c.profile.Rules()
	if rules.Policy == origin.Discovery {
		rules.Allowed = slices.Concat(rules.Allowed, c.discovery.admitted)
	}
	return c.browser.SetFence(c.ctx, browser.Fence{Level: c.profile.Fence, Rules: rules})
}

func (s *Session) detach(ctx context.Context) {
	for slot, q := range s.questions {
		s.retire(slot)
		// Its window must have gone before the process does.
		select {
		case <-q.ended:
		case <-ctx.Done():
		}
	}
	if s.saver != nil {
		s.saver.close(ctx)
		s.saver = nil
	}
	if s.browser != nil {
		s.browser.Close()
		s.browser = nil
	}
	s.forgetGone()
}

func (s *serials) nextSnapshot() string {
	s.snapshot++
	return fmt.Sprint("s", s.snapshot)
}
