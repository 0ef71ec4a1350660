package browser

import (
	"context"
	"errors"
	"slices"

	"github.com/mafredri/cdp/protocol/fetch"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"

	"polder/internal/devtools"
	"polder/internal/origin"
	"polder/internal/sitedata"
)

// errBarred means that the browser would not show an origin, as under a managed policy.
var errBarred = errors.New("the browser does not load that origin")

// scratchPage reaches the local storage of origins that no tab shows, which
// the protocol allows only through a frame of that origin. Its requests are
// answered here with an empty page, so nothing reaches the site.
type scratchPage struct {
	target  target.ID
	session devtools.Session
	// loaded is the address of the document that it shows.
	loaded string
}

type storageArgs struct {
	ID    storageID     `json:"storageId"`
	Key   sitedata.Text `json:"key,omitempty"`
	Value sitedata.Text `json:"value,omitempty"`
}

// takes handles the page's own events. b.mu is held.
func (s *scratchPage) takes(event devtools.Event) (taken bool) {
	switch {
	case s.target == "":
		return false
	case event.Method == "Target.attachedToTarget":
		on(event, func(e *target.AttachedToTargetReply) {
			taken = e.TargetInfo.TargetID == s.target && !e.WaitingForDebugger
		})
		return taken
	case event.Session == "" || event.Session != s.session.ID:
		return false
	case event.Method == "Page.frameNavigated":
		on(event, func(e *navigatedEvent) { s.loaded = e.Frame.URL })
	case event.Method == "Fetch.requestPaused":
		on(event, func(e *pausedEvent) {
			s.session.Start("Fetch.fulfillRequest", fetch.NewFulfillRequestArgs(e.RequestID, 200).SetBody([]byte("<!doctype html>")).
				SetResponseHeaders([]fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}}))
		})
	}
	return true
}

// withScratch opens the page for the time of work. One goroutine at a time may use it.
func (b *Browser) withScratch(ctx context.Context, work func(devtools.Session) error) error {
	hidden := b.blankPage()
	hidden.Hidden = true
	id, err := b.createPage(ctx, hidden)
	if isRefusal(err) {
		// A browser with no page open makes no hidden one.
		id, err = b.createPage(ctx, b.blankPage())
	}
	if err != nil {
		return err
	}
	defer b.root.Start("Target.closeTarget", target.NewCloseTargetArgs(id))
	b.mu.Lock()
	b.own.scratch = scratchPage{target: id}
	b.mu.Unlock()
	var attached target.AttachToTargetReply
	if err := b.root.Call(ctx, "Target.attachToTarget", target.NewAttachToTargetArgs(id).SetFlatten(true), &attached); err != nil {
		return err
	}
	s := b.conn.Session(string(attached.SessionID))
	b.mu.Lock()
	b.own.scratch.session = s
	b.mu.Unlock()
	err = waitAll(ctx, []*devtools.Pending{
		s.Start("Page.enable", nil),
		s.Start("Network.enable", nil),
		s.Start("Network.setBypassServiceWorker", network.NewSetBypassServiceWorkerArgs(true)),
		s.Start("Fetch.enable", nil),
	})
	if err != nil {
		return err
	}
	return work(s)
}

// exchange writes items into an origin's local storage, and returns all that it then holds.
func (b *Browser) exchange(ctx context.Context, scratch devtools.Session, stored sitedata.Storage) ([]sitedata.Item, error) {
	const batch = 1000
	id := storageID{Key: stored.Origin + "/", IsLocal: true}
	var arrival page.NavigateReply
	if err := scratch.Call(ctx, "Page.navigate", page.NewNavigateArgs(id.Key), &arrival); err != nil {
		return nil, err
	}
	if arrival.ErrorText != nil && *arrival.ErrorText != "" {
		return nil, errBarred
	}
	if err := b.until(ctx, func() bool { return b.own.scratch.loaded == id.Key }); err != nil {
		return nil, err
	}
	for items := range slices.Chunk(stored.Items, batch) {
		var setting []*devtools.Pending
		for _, item := range items {
			setting = append(setting, scratch.Start("DOMStorage.setDOMStorageItem", storageArgs{id, item[0], item[1]}))
		}
		if err := waitAll(ctx, setting); err != nil {
			return nil, err
		}
	}
	var reply struct {
		Entries []sitedata.Item `json:"entries"`
	}
	err := scratch.Call(ctx, "DOMStorage.getDOMStorageItems", storageArgs{ID: id}, &reply)
	return reply.Entries, err
}

func (b *Browser) restoreStorage(ctx context.Context, saved []sitedata.Storage) error {
	if len(saved) == 0 {
		return nil
	}
	return b.withScratch(ctx, func(scratch devtools.Session) error {
		for _, stored := range saved {
			// What the browser will not take now stays saved.
			if items, err := b.exchange(ctx, scratch, stored); err == nil {
				stored.Items = items
			} else if !errors.Is(err, errBarred) && !isRefusal(err) {
				return err
			}
			b.mu.Lock()
			b.own.storage.replace(stored)
			b.mu.Unlock()
		}
		return nil
	})
}

// ReadLeftOrigins reads anew the local storage of the origins that the
// session's tabs have left: what a page writes on its way out raises no event.
func (b *Browser) ReadLeftOrigins(ctx context.Context) error {
	left := b.leftOrigins()
	if len(left) == 0 {
		return nil
	}
	mirror := &b.own.storage
	return b.withScratch(ctx, func(scratch devtools.Session) error {
		for _, site := range left {
			b.mu.Lock()
			delete(mirror.visited, site)
			b.mu.Unlock()
			items, err := b.exchange(ctx, scratch, sitedata.Storage{Origin: site})
			if errors.Is(err, errBarred) || isRefusal(err) {
				continue
			}
			b.mu.Lock()
			if err != nil {
				mirror.visit(site)
			} else if !mirror.visited[site] { // else a tab has come back, and its events are newer
				mirror.replace(sitedata.Storage{Origin: site, Items: items})
			}
			b.mu.Unlock()
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *Browser) leftOrigins() (left []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for site := range b.own.storage.visited {
		shown := slices.ContainsFunc(b.tabs, func(tab *Tab) bool {
			o, err := origin.Parse(tab.addresses[tab.mainFrame()])
			return err == nil && o.String() == site
		})
		if !shown {
			left = append(left, site)
		}
	}
	return left
}
