package browser

import (
	"context"
	"errors"

	cdpbrowser "github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/target"

	"polder/internal/devtools"
	"polder/internal/sitedata"
)

// Isolation describes a browser context for one session, which shares no
// cookie, storage or cache with the browser's profile or with another session.
type Isolation struct {
	// Saved is put into the new context.
	Saved sitedata.Data
	// Incoming holds downloads under way, and Downloads the finished ones.
	Incoming, Downloads string
}

// ownContext is the state of an isolated session. b.mu guards it.
type ownContext struct {
	id                  cdpbrowser.ContextID
	incoming, downloads string
	// suggested holds the names of downloads under way, by their id.
	suggested map[string]string
	storage   storageMirror
	scratch   scratchPage
}

// Isolate makes every tab open in a new context. It must come before the first
// tab. The context lives in memory, and goes with its tabs when b is closed.
func (b *Browser) Isolate(ctx context.Context, isolation Isolation) error {
	var created target.CreateBrowserContextReply
	err := b.root.Call(ctx, "Target.createBrowserContext", target.NewCreateBrowserContextArgs().SetDisposeOnDetach(true), &created)
	if err != nil {
		return unreachable(err)
	}
	b.mu.Lock()
	b.own = &ownContext{id: created.BrowserContextID, incoming: isolation.Incoming, downloads: isolation.Downloads, suggested: map[string]string{}}
	b.mu.Unlock()
	// With "allow" the browser would overwrite a file of the same name.
	downloads := cdpbrowser.NewSetDownloadBehaviorArgs("allowAndName").
		SetBrowserContextID(b.own.id).SetDownloadPath(isolation.Incoming).SetEventsEnabled(true)
	err = errors.Join(
		b.root.Call(ctx, "Browser.setDownloadBehavior", downloads, nil),
		b.restoreCookies(ctx, isolation.Saved.Cookies),
		b.restoreStorage(ctx, isolation.Saved.LocalStorage),
	)
	if err != nil {
		return unreachable(err)
	}
	return nil
}

// SiteData returns what an isolated session's context holds. It waits for no page.
func (b *Browser) SiteData(ctx context.Context) (sitedata.Data, error) {
	cookies, err := b.cookies(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	return sitedata.Data{Cookies: cookies, LocalStorage: b.own.storage.list()}, err
}

// pageArgs adds a member that the binding lacks.
type pageArgs struct {
	*target.CreateTargetArgs
	Hidden bool `json:"hidden,omitempty"`
}

// blankPage asks for an empty page in the session's context, behind what the operator is using.
func (b *Browser) blankPage() pageArgs {
	args := target.NewCreateTargetArgs("about:blank").SetBackground(true)
	if b.own != nil {
		args.SetBrowserContextID(b.own.id)
	}
	return pageArgs{CreateTargetArgs: args}
}

// sharesContext reports whether a target is in the same context as a tab of ours. b.mu is held.
func (b *Browser) sharesContext(other target.Info) bool {
	if b.own != nil {
		return other.BrowserContextID != nil && *other.BrowserContextID == b.own.id
	}
	return other.BrowserContextID == nil || b.profileContext == "" || *other.BrowserContextID == b.profileContext
}

// followContext sees each event first, and reports whether it concerns nothing else. b.mu is held.
func (b *Browser) followContext(event devtools.Event) (taken bool) {
	if b.own == nil {
		if event.Method == "Target.attachedToTarget" && b.profileContext == "" {
			on(event, b.learnProfileContext)
		}
		return false
	}
	if event.Method == "Browser.downloadWillBegin" {
		on(event, func(e *cdpbrowser.DownloadWillBeginReply) { b.own.suggested[e.GUID] = e.SuggestedFilename })
	}
	if a := b.targets[event.Session]; a != nil {
		b.own.storage.follow(event)
	}
	return b.own.scratch.takes(event)
}

func (b *Browser) learnProfileContext(e *target.AttachedToTargetReply) {
	if info := e.TargetInfo; b.tabOf(info.TargetID) != nil && info.BrowserContextID != nil {
		b.profileContext = *info.BrowserContextID
	}
}
