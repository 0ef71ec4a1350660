package browser

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/fetch"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"

	"polder/internal/devtools"
	"polder/internal/origin"
	"polder/internal/profile"
	"polder/internal/refusal"
)

// graceLimit is how long after an approved gesture a bank's pages may load.
const graceLimit = time.Minute

// Fence is what the browser refuses to load in the server's tabs.
type Fence struct {
	Level profile.Fence
	Rules origin.Rules
}

type pausedEvent struct {
	RequestID    fetch.RequestID `json:"requestId"`
	FrameID      page.FrameID    `json:"frameId"`
	ResourceType string          `json:"resourceType"`
	Request      httpRequest     `json:"request"`
}

// coversResources reports whether the fence can stop anything but a document.
func (f Fence) coversResources() bool { return f.Level == profile.FenceAll || len(f.Rules.Denied) > 0 }

// SetFence applies the rules to every tab. It fails if a tab cannot be fenced.
func (b *Browser) SetFence(ctx context.Context, fence Fence) error {
	b.mu.Lock()
	var raising []*devtools.Pending
	if before := b.fence; b.fenceRefused || !reflect.DeepEqual(fence, before) {
		b.fence = fence
		if b.fenceRefused || fence.coversResources() != before.coversResources() {
			raising = append(raising, b.holdNewWorkers())
		}
		b.fenceRefused = false
		for _, a := range b.targets {
			raising = append(raising, b.raiseFence(a)...)
		}
	}
	b.reviewWorkers()
	b.mu.Unlock()
	// A frozen tab answers late, and loads nothing meanwhile.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for _, command := range raising {
		if err := command.Wait(ctx, nil); isRefusal(err) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.fenceRefused = true
			return unfenced(err)
		}
	}
	if len(raising) > 0 {
		_ = b.until(ctx, func() bool { return !slices.ContainsFunc(b.tabs, func(tab *Tab) bool { return !b.workersFenced(tab) }) })
	}
	return nil
}

// isRefusal tells the browser's "no" from a target that is slow or has gone.
func isRefusal(err error) bool {
	_, refused := errors.AsType[*devtools.Error](err)
	return refused
}

func unfenced(cause error) *refusal.Error {
	return refusal.New(refusal.BrowserUnreachable, "the fence could not be put up (%w), so nothing was done", cause).
		WithFix("Try again. If it fails again, the browser may be too old: the operator can update it.")
}

// ServedLocally reports whether a document of the site has come from a local address.
func (b *Browser) ServedLocally(site origin.Origin) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.local[site]
}

// Access returns what the rules allow on a site, given where it was served from.
func (b *Browser) Access(site origin.Origin) origin.Access {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.access(site)
}

func (b *Browser) access(site origin.Origin) origin.Access {
	access := b.fence.Rules.Access(site)
	if site.IsZero() || (access == origin.Public && b.local[site]) {
		return origin.Unlisted
	}
	return access
}

// heldRequests are the requests that need a decision. Holding the others would only slow them down.
func (f Fence) heldRequests() []fetch.RequestPattern {
	if f.Level == profile.FenceAll {
		return []fetch.RequestPattern{{URLPattern: new("*")}}
	}
	patterns := []fetch.RequestPattern{{ResourceType: new(network.ResourceTypeDocument)}}
	for _, denied := range f.Rules.Denied {
		for _, host := range denied.Origin().Spellings() {
			patterns = append(patterns, fetch.RequestPattern{URLPattern: new("*" + host + "*")})
		}
	}
	return patterns
}

// raiseFence has the browser hold the requests of one target that need a decision.
func (b *Browser) raiseFence(a *attachment) []*devtools.Pending {
	var raising []*devtools.Pending
	// A dedicated worker's requests are held by its frame.
	if a.info.Type != "worker" {
		raising = append(raising, a.session.Start("Fetch.enable", fetch.NewEnableArgs().SetPatterns(b.fence.heldRequests()).SetHandleAuthRequests(true)))
	}
	if a.hasDocuments() {
		// Another site's service worker would answer a navigation before the fence saw it,
		// and would hide the address that a public name resolved to.
		bypass := b.fence.Level != profile.FenceOff || len(b.fence.Rules.Denied) > 0 || b.fence.Rules.Policy == origin.Open
		raising = append(raising, a.session.Start("Network.setBypassServiceWorker", network.NewSetBypassServiceWorkerArgs(bypass)))
	}
	return append(raising, b.fenceSockets(a)...)
}

func (b *Browser) onPaused(a *attachment, e *pausedEvent) {
	tab := a.tab
	if tab != nil {
		tab.decisions++
	}
	isPage := tab != nil && e.ResourceType == "Document" && e.FrameID == tab.mainFrame()
	site, _ := origin.Parse(e.Request.URL)
	notice := Notice{Kind: BlockedResource, Origin: site}
	switch {
	case isPage && tab.refusePost && e.Request.Method == "POST":
		notice.Kind = RefusedResend
	case b.admits(a, e, site, isPage):
		load := func() { a.session.Start("Fetch.continueRequest", fetch.NewContinueRequestArgs(e.RequestID)) }
		if tab != nil && e.ResourceType == "Document" {
			b.visit(tab, site, load)
		} else {
			load()
		}
		return
	case isPage:
		notice.Kind = BlockedPage
	case e.ResourceType == "Document":
		notice.Kind = BlockedFrame
	}
	// An aborted navigation leaves the tab on its page; any other reason shows an error page.
	reason := network.ErrorReasonBlockedByClient
	if e.ResourceType == "Document" {
		reason = network.ErrorReasonAborted
	}
	a.session.Start("Fetch.failRequest", fetch.NewFailRequestArgs(e.RequestID, reason))
	if tab != nil {
		notice.Tab = tab.ID
	}
	if isPage && tab.unannounced && tab.commits == 0 {
		notice.Tab, tab.closing = tab.Opener.ID, true
		b.root.Start("Target.closeTarget", target.NewCloseTargetArgs(tab.target))
	}
	if tab == nil || !tab.isHandedOver() {
		b.notify(notice)
	}
}

func (b *Browser) admits(a *attachment, e *pausedEvent, site origin.Origin, isPage bool) bool {
	access, level := b.access(site), b.fence.Level
	isDocument := e.ResourceType == "Document"
	switch {
	case !isPage && !strings.HasPrefix(e.Request.URL, "http"):
		// The browser's own parts, such as its PDF viewer, come from no site.
		return true
	case access == origin.Denied || (site.IsZero() && len(b.fence.Rules.Denied) > 0):
		// A host that we cannot read may be under a denied one.
		return false
	case access.Readable() || level == profile.FenceOff:
		return true
	case (level == profile.FencePages && !isPage) || (level == profile.FenceFrames && !isDocument):
		return true
	case a.tab == nil:
		return !b.mustFence(a.info)
	case a.tab.isHandedOver():
		return true
	case time.Now().After(a.tab.graceUntil):
		return false
	}
	// The bank's page gets what it needs; the shop's own requests stay fenced.
	requester, _ := origin.Parse(a.tab.addresses[e.FrameID])
	return isDocument || (!requester.IsZero() && !b.access(requester).Readable())
}

// onAuthRequired declines HTTP authentication, whose prompt would hang the tab.
func (b *Browser) onAuthRequired(a *attachment, e *pausedEvent) {
	response := "Default"
	if a.tab != nil && !a.tab.isHandedOver() {
		response = "CancelAuth"
		site, _ := origin.Parse(e.Request.URL)
		b.notify(Notice{Kind: WantsHTTPAuth, Tab: a.tab.ID, Origin: site})
	}
	a.session.Start("Fetch.continueWithAuth", fetch.NewContinueWithAuthArgs(e.RequestID, fetch.AuthChallengeResponse{Response: response}))
}
