package browser

import (
	"context"
	"errors"
	"reflect"
	"slices"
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

// SetFence applies the rules to every tab. It fails if a tab cannot be fenced.
func (b *Browser) SetFence(ctx context.Context, fence Fence) error {
	b.mu.Lock()
	var raising []*devtools.Pending
	if !reflect.DeepEqual(fence, b.fence) {
		b.fence = fence
		for _, a := range b.targets {
			raising = append(raising, b.raiseFence(a)...)
		}
	}
	b.mu.Unlock()
	// A frozen tab answers late, and loads nothing meanwhile.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for _, command := range raising {
		if refused, ok := errors.AsType[*devtools.Error](command.Wait(ctx, nil)); ok {
			b.mu.Lock()
			b.fence.Level = ""
			b.mu.Unlock()
			return refusal.New(refusal.BrowserUnreachable, "the fence could not be put up (%w), so nothing was done", refused).
				WithFix("Try again. If it fails again, the operator can update the browser or lower the profile's fence.")
		}
	}
	return nil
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

// raiseFence has the browser hold the requests of one target that need a decision.
func (b *Browser) raiseFence(a *attachment) []*devtools.Pending {
	patterns := []fetch.RequestPattern{{ResourceType: new(network.ResourceTypeDocument)}}
	for _, denied := range b.fence.Rules.Denied {
		patterns = append(patterns, fetch.RequestPattern{URLPattern: new("*" + denied.Origin().Host + "*")})
	}
	if b.fence.Level == profile.FenceAll {
		patterns = []fetch.RequestPattern{{URLPattern: new("*")}}
	}
	var raising []*devtools.Pending
	// A dedicated worker's requests are held by its frame.
	if a.info.Type != "worker" {
		raising = append(raising, a.session.Start("Fetch.enable", fetch.NewEnableArgs().SetPatterns(patterns).SetHandleAuthRequests(true)))
	}
	if a.hasDocuments() {
		// Another site's service worker would answer a navigation before the fence saw it.
		bypass := b.fence.Level != profile.FenceOff || len(b.fence.Rules.Denied) > 0
		raising = append(raising, a.session.Start("Network.setBypassServiceWorker", network.NewSetBypassServiceWorkerArgs(bypass)))
	}
	return append(raising, b.fenceSockets(a)...)
}

// servesOurTabs is the rule for shared and service workers, which belong to no
// one tab: they are fenced if a page of their origin is open in one of ours.
func (b *Browser) servesOurTabs(worker target.Info) bool {
	site, err := origin.Parse(worker.URL)
	return err == nil && b.sharesContext(worker) && slices.ContainsFunc(b.tabs, func(tab *Tab) bool {
		for _, address := range tab.addresses {
			if shown, err := origin.Parse(address); err == nil && shown == site {
				return true
			}
		}
		return false
	})
}

func (b *Browser) onPaused(a *attachment, e *pausedEvent) {
	tab := a.tab
	isPage := tab != nil && e.ResourceType == "Document" && e.FrameID == tab.mainFrame()
	site, _ := origin.Parse(e.Request.URL)
	notice := Notice{Kind: BlockedResource, Origin: site}
	switch {
	case isPage && tab.refusePost && e.Request.Method == "POST":
		notice.Kind = RefusedResend
	case b.admits(a, e, site, isPage):
		a.session.Start("Fetch.continueRequest", fetch.NewContinueRequestArgs(e.RequestID))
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
	case access == origin.Denied:
		return false
	case access.Readable() || level == profile.FenceOff:
		return true
	case (level == profile.FencePages && !isPage) || (level == profile.FenceFrames && !isDocument):
		return true
	case a.tab == nil:
		return !b.servesOurTabs(a.info)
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
