package session

import (
	"context"

	"polder/internal/browser"
	"polder/internal/origin"
)

func (c *call) openTab() error { return c.load(c.args.URL) }

func (c *call) navigate() error {
	if (c.args.URL == "") == (c.args.History == "") {
		return invalid("navigate takes either url or history").WithFix("Give exactly one of them.")
	}
	if c.args.URL != "" {
		if _, err := origin.Parse(c.args.URL); err != nil {
			return err
		}
	}
	if c.args.History != "" || c.args.TabID != "" || c.findTab("") != nil {
		if err := c.useTab(c.args.TabID); err != nil {
			return err
		}
		if c.tab.State().Dialog != nil {
			return c.tab.Obstacle()
		}
	}
	if c.args.URL != "" {
		return c.load(c.args.URL)
	}
	entry, err := c.tab.StepAt(c.ctx, map[string]int{"back": -1, "reload": 0, "forward": 1}[c.args.History])
	if err != nil {
		return err
	}
	c.done("%s", map[string]string{"back": "went back", "reload": "reloaded", "forward": "went forward"}[c.args.History])
	return c.travel(entry.Address, func(ctx context.Context) error { return c.tab.Take(ctx, entry) })
}

// load goes to an address, in a new tab if the call has none.
func (c *call) load(address string) error {
	c.done("loaded")
	isNewTab := c.tab == nil
	err := c.travel(address, func(ctx context.Context) error { return c.tab.Navigate(ctx, address) })
	if isNewTab && c.tab != nil && c.tab.State().Origin.IsZero() && (err != nil || !c.tab.State().Loading) {
		ctx, cancel := c.uncancelled()
		defer cancel()
		_ = c.tab.Close(ctx)
		c.tab = nil
	}
	return err
}

// travel takes a navigation through the pipeline. Under discovery, a redirect
// to a new site asks the operator, and an admission starts it afresh.
func (c *call) travel(address string, start func(context.Context) error) error {
	site, err := origin.Parse(address)
	if err != nil {
		return err
	}
	c.entry.Origin = site.String()
	if err := c.admit(site); err != nil {
		return err
	}
	c.entry.Address = address
	if err := c.allowPage(); err != nil {
		return err
	}
	var before browser.State
	var stopped origin.Origin
	c.expectsNoChange = true
	err = c.act(func() (*step, error) {
		s := &step{site: site, passive: true, do: func(ctx context.Context) error {
			before = c.tab.State()
			c.tab.veil.note(before.Address)
			return start(ctx)
		}}
		s.arrived = func() error { return c.checkArrival(before, &stopped) }
		c.judgeAsLink(s, address)
		return s, c.checkReadable(site)
	})
	if err == nil || c.browser.Access(stopped) != origin.Ask {
		return err
	}
	if err := c.admit(stopped); err != nil {
		return err
	}
	if c.tab.State().Origin == stopped {
		c.report(browser.Aftermath{Standing: browser.Settled}, true)
		return nil
	}
	return c.travel(address, start)
}

// checkArrival refuses a navigation that did not end on a page that can be read. stopped gets the site at fault.
func (c *call) checkArrival(before browser.State, stopped *origin.Origin) error {
	if c.tab.RefusedResend() {
		return browser.ErrResend()
	}
	if site, blocked := c.tab.BlockedPage(); blocked {
		*stopped = site
		return c.notAdmitted(site, "so the fence stopped the redirect to it")
	}
	state := c.tab.State()
	if state.Commits == before.Commits {
		c.reply.Server.Done = "stayed on the page"
		if state.Origin.IsZero() {
			c.reply.Server.Done = "that address has no page to show"
		}
		c.tab.seen.document = 0
		return nil
	}
	c.tab.veil.arrive(state, c.args.History != "")
	switch {
	case state.Origin.IsZero() && state.Failure != "":
		return loadFailed(state.Failure)
	case !c.browser.Access(state.Origin).Readable():
		*stopped = state.Origin
		return c.notAdmitted(state.Origin, "so the page that the tab was sent on to was not read")
	}
	return nil
}
