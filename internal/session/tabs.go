package session

import (
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"polder/internal/browser"
	"polder/internal/gate"
	"polder/internal/origin"
	"polder/internal/refusal"
	"polder/internal/reply"
	"polder/internal/view"
)

// tab is a browser tab with what the model was told of it.
type tab struct {
	*browser.Tab
	seen     sight
	snapshot string
	// counted is the document that last counted towards the page limit.
	counted int64
	// unsettled is true if the last action may still have effects to report.
	unsettled bool
	// picture is the last masked capture: nothing can be captured under a dialog.
	picture  documentPicture
	approval approval
	veil     veil
	// handedAt is the site that the tab showed when it was last handed over.
	handedAt string
}

// tabSerial is shared with the browser's event loop, which names popups.
type tabSerial struct{ last atomic.Int64 }

func (s *tabSerial) next() string { return fmt.Sprint("t", s.last.Add(1)) }

// track returns the session's state for a tab. A popup starts under its opener's veil.
func (s *Session) track(open *browser.Tab) *tab {
	if s.tabs[open.ID] == nil {
		t := &tab{Tab: open}
		if open.Opener != nil && s.tabs[open.Opener.ID] != nil {
			t.veil.drawn = s.tabs[open.Opener.ID].veil.drawn
		}
		s.tabs[open.ID] = t
	}
	return s.tabs[open.ID]
}

// findTab returns the tab with that id or, without one, the tab last used. It may return nil.
func (c *call) findTab(id string) *tab {
	open := c.browser.Tabs()
	wanted := id
	if id == "" {
		wanted = c.current
	}
	if i := slices.IndexFunc(open, func(t *browser.Tab) bool { return t.ID == wanted }); i >= 0 {
		return c.track(open[i])
	}
	if id == "" && len(open) > 0 {
		return c.track(open[len(open)-1])
	}
	return nil
}

// chooseTab makes a tab the call's own, whatever state it is in.
func (c *call) chooseTab(id string) error {
	t := c.findTab(id)
	switch {
	case t == nil && id == "":
		return refusal.New(refusal.TabNotOwned, "no tab is open").WithFix("Open a page with navigate.")
	case t == nil:
		return notOurs()
	}
	c.tab, c.current = t, t.ID
	return nil
}

// useTab is chooseTab for a call that will read or touch the tab.
func (c *call) useTab(id string) error {
	if err := c.chooseTab(id); err != nil {
		return err
	}
	if c.tab.State().HandedOver {
		return refusal.New(refusal.TabHandedOver, "the operator has tab %s, so it was neither read nor touched", c.tab.ID).
			WithFix("Call hand_over again to wait for them.")
	}
	if q := c.questions[handOverSlot(c.tab)]; q != nil {
		c.retire(handOverSlot(c.tab))
		c.notify("the operator has handed this tab back")
	}
	return nil
}

func notOurs() error {
	return refusal.New(refusal.TabNotOwned, "this server drives no tab with that id").WithFix("Call list_tabs.")
}

// describeTab says where the call's tab stands now.
func (c *call) describeTab() {
	state, server := c.tab.State(), &c.reply.Server
	server.TabID, c.entry.Tab = c.tab.ID, c.tab.ID
	if state.HandedOver || state.Closed {
		return
	}
	if server.Origin == "" {
		server.Origin = state.Origin.String()
	}
	if c.entry.Origin == "" {
		c.entry.Origin = server.Origin
	}
	if c.options.Format == reply.JSON {
		server.SnapshotID = c.tab.snapshot
	}
	c.describeDialog()
}

// forgetGone drops what is kept about tabs and documents that no longer exist.
func (s *Session) forgetGone() {
	var open []*browser.Tab
	if s.browser != nil {
		open = s.browser.Tabs()
	}
	for _, t := range open {
		s.track(t)
	}
	for id, t := range s.tabs {
		if !slices.Contains(open, t.Tab) {
			s.retire(id)
			s.retire(handOverSlot(t))
			delete(s.tabs, id)
			if id == s.current && t.Opener != nil {
				s.current = t.Opener.ID
			}
		}
	}
	lives := map[int64]bool{}
	gone := func(document int64) bool {
		if _, known := lives[document]; !known {
			lives[document] = slices.ContainsFunc(open, func(t *browser.Tab) bool { return t.Document(document) != nil })
		}
		return !lives[document]
	}
	nodeGone := s.reader.Forget(gone)
	s.marks.Forget(func(told view.Told) bool { return nodeGone(told.Ref) })
	maps.DeleteFunc(s.declared, func(ref view.Ref, _ gate.Category) bool { return nodeGone(ref) })
	s.pagings = slices.DeleteFunc(s.pagings, func(p *paging) bool { return gone(p.document) })
}

func (c *call) listTabs() error {
	listings, err := c.browser.List(c.ctx, c.ledgerDir())
	if err != nil {
		return err
	}
	current := c.findTab("")
	for _, listing := range listings {
		line := reply.Tab{ID: listing.ID, Origin: listing.Origin.String(), State: []string{}}
		add := func(holds bool, word string) {
			if holds {
				line.State = append(line.State, word)
			}
		}
		add(listing.Tab == nil, "left by a server that has ended: it can only be closed")
		if listing.Tab != nil {
			state, readable := listing.Tab.State(), c.browser.Access(listing.Origin).Readable()
			add(current != nil && current.Tab == listing.Tab, "current")
			add(listing.Tab.Opener != nil, "popup")
			add(state.HandedOver, "handed over")
			if state.HandedOver {
				line.Origin, listing.Origin, readable = "", origin.Origin{}, false
			}
			add(!readable && !listing.Origin.IsZero(), "not admitted")
			add(state.Dialog != nil, "dialog open")
			add(state.Loading, "loading")
			add(state.Crashed, "crashed")
			if readable && listing.Title != "" {
				c.reply.Note(listing.ID + " " + view.Quote(view.Shorten(c.track(listing.Tab).veil.screen(c.reader.Clean(listing.Title)), 80)))
			}
		}
		c.reply.Server.Tabs = append(c.reply.Server.Tabs, line)
	}
	c.done("%s", count(len(listings), "tab", "tabs"))
	return nil
}

func (c *call) closeTab() error {
	listings, err := c.browser.List(c.ctx, c.ledgerDir())
	if err != nil {
		return err
	}
	id := c.args.TabID
	if id == "" {
		if err := c.chooseTab(""); err != nil {
			return err
		}
		id, c.tab = c.tab.ID, nil
	}
	i := slices.IndexFunc(listings, func(l browser.Listing) bool { return l.ID == id })
	if i < 0 {
		return notOurs()
	}
	c.entry.Tab, c.entry.Origin, c.acted = id, listings[i].Origin.String(), true
	c.done("closed %s", id)
	return c.browser.CloseListed(c.ctx, listings[i])
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
