package browser

import (
	"encoding/json"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/input"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"

	"polder/internal/devtools"
	"polder/internal/origin"
)

// Events are decoded into as few fields as are needed: the protocol gains
// members and changes types faster than any generated binding.
type (
	frameEvent struct {
		FrameID        page.FrameID      `json:"frameId"`
		LoaderID       network.RequestID `json:"loaderId"`
		URL            string            `json:"url"`
		Disposition    string            `json:"disposition"`
		NavigationType string            `json:"navigationType"`
		Reason         string            `json:"reason"`
	}
	navigatedEvent struct {
		Type  string `json:"type"`
		Frame struct {
			ID  page.FrameID `json:"id"`
			URL string       `json:"url"`
		} `json:"frame"`
	}
	httpRequest struct {
		URL    string `json:"url"`
		Method string `json:"method"`
	}
	networkEvent struct {
		RequestID network.RequestID `json:"requestId"`
		FrameID   page.FrameID      `json:"frameId"`
		LoaderID  string            `json:"loaderId"`
		Type      string            `json:"type"`
		ErrorText string            `json:"errorText"`
		Request   httpRequest       `json:"request"`
		Response  struct {
			URL      string `json:"url"`
			Status   int    `json:"status"`
			MimeType string `json:"mimeType"`
			Headers  struct {
				CacheControl string `json:"cache-control"`
			} `json:"headers"`
			RemoteIP string `json:"remoteIPAddress"`
		} `json:"response"`
	}
)

// maxTrackedRequests bounds what a page that never finishes its requests can make us keep.
const maxTrackedRequests = 2000

func on[T any](event devtools.Event, handle func(*T)) {
	var params T
	if json.Unmarshal(event.Params, &params) == nil {
		handle(&params)
	}
}

func (b *Browser) handle(event devtools.Event) {
	if event.Method == "Network.dataReceived" || strings.HasSuffix(event.Method, "ExtraInfo") {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.announce()
	if b.followContext(event) {
		return
	}
	a := b.targets[event.Session]
	if a == nil && event.Session != "" {
		return
	}
	switch event.Method {
	case "Target.attachedToTarget":
		on(event, func(e *target.AttachedToTargetReply) { b.onAttached(a, e) })
	case "Target.targetCreated":
		on(event, b.onCreated)
	case "Target.targetDestroyed":
		on(event, b.onDestroyed)
	case "Inspector.targetReloadedAfterCrash":
		if a != nil && a.tab == nil {
			b.startWorker(a)
		}
	case "Network.webSocketCreated":
		on(event, func(e *socketEvent) { b.onSocket(a, e) })
	case "Target.detachedFromTarget":
		on(event, b.onDetached)
	case "Browser.downloadWillBegin":
		on(event, b.onDownloadBegins)
	case "Browser.downloadProgress":
		on(event, b.onDownloadProgress)
	case "Fetch.requestPaused":
		on(event, func(e *pausedEvent) { b.onPaused(a, e) })
	case "Fetch.authRequired":
		on(event, func(e *pausedEvent) { b.onAuthRequired(a, e) })
	case "Inspector.targetCrashed":
		if a != nil && a.info.Type == "page" {
			a.tab.crashed = true
			a.tab.dropDocuments()
		}
	default:
		if a != nil && a.tab != nil {
			a.tab.handle(a, event)
		}
	}
}

func (t *Tab) handle(a *attachment, event devtools.Event) {
	switch event.Method {
	case "Page.frameAttached", "Page.frameDetached", "Page.frameRequestedNavigation", "Page.frameStartedNavigating",
		"Page.navigatedWithinDocument", "Page.frameStoppedLoading":
		on(event, func(e *frameEvent) { t.onFrame(event.Method, e) })
	case "Page.frameNavigated":
		on(event, t.onNavigated)
	case "Page.domContentEventFired":
		if a.info.Type == "page" && t.phase == parsing {
			t.enter(finishing)
		}
	case "Page.javascriptDialogOpening":
		on(event, func(e *page.JavascriptDialogOpeningReply) {
			site, _ := origin.Parse(e.URL)
			t.dialog = &Dialog{Type: string(e.Type), Message: e.Message, Origin: site}
		})
	case "Page.javascriptDialogClosed":
		t.dialog = nil
	case "Page.fileChooserOpened":
		on(event, func(e *page.FileChooserOpenedReply) {
			if e.BackendNodeID != nil {
				t.chooser = &chooser{session: a.session, frame: e.FrameID, node: *e.BackendNodeID, single: e.Mode == "selectSingle"}
			}
		})
	case "Input.dragIntercepted":
		on(event, func(e *input.DragInterceptedReply) { t.dragged = &e.Data })
	case "Network.requestWillBeSent":
		on(event, t.onRequest)
	case "Network.responseReceived":
		on(event, t.onResponse)
	case "Network.loadingFinished", "Network.loadingFailed":
		on(event, t.onRequestEnded)
	}
}

func (t *Tab) onFrame(method string, e *frameEvent) {
	isMain := e.FrameID == t.mainFrame()
	switch method {
	case "Page.frameAttached":
		if _, known := t.addresses[e.FrameID]; !known {
			t.addresses[e.FrameID] = ""
		}
	case "Page.frameDetached":
		// A frame that moves to a process of its own lives on in another session.
		if e.Reason != "swap" {
			t.dropDocument(e.FrameID)
			delete(t.addresses, e.FrameID)
		}
	case "Page.frameRequestedNavigation":
		t.browser.newTabs.Note(t, e.URL, e.Disposition)
		if isMain && e.Disposition == "currentTab" && t.phase != fetching {
			t.enter(requested)
		}
	case "Page.frameStartedNavigating":
		if isMain && !strings.HasSuffix(strings.ToLower(e.NavigationType), "samedocument") {
			t.incoming = load{request: e.LoaderID}
			t.enter(fetching)
		}
	case "Page.navigatedWithinDocument":
		t.addresses[e.FrameID] = e.URL
		if isMain && t.phase == requested {
			t.enter(idle)
		}
	case "Page.frameStoppedLoading":
		if isMain && t.phase != requested {
			t.endLoad()
		}
	}
}

func (t *Tab) onNavigated(e *navigatedEvent) {
	if e.Frame.ID != t.mainFrame() {
		t.dropDocument(e.Frame.ID)
		t.addresses[e.Frame.ID] = e.Frame.URL
		return
	}
	t.dropDocuments()
	clear(t.addresses)
	clear(t.requests)
	t.addresses[e.Frame.ID] = e.Frame.URL
	t.shown, t.incoming = t.incoming, load{}
	t.crashed, t.chooser = false, nil
	t.commits++
	t.enter(parsing)
	if e.Type == "BackForwardCacheRestore" {
		t.enter(idle)
	}
}

func (t *Tab) onRequest(e *networkEvent) {
	if e.Type == "Document" && e.FrameID == t.mainFrame() {
		t.incoming = load{request: e.RequestID, method: e.Request.Method}
		t.enter(fetching)
		return
	}
	awaited := e.Type == "XHR" || e.Type == "Fetch" || e.Type == "Script" || e.Type == "Stylesheet" || e.Type == "Document"
	// The end of a worker's script is told to the worker alone.
	awaited = awaited && (e.Type != "Script" || e.LoaderID != "")
	if awaited && len(t.requests) < maxTrackedRequests && strings.HasPrefix(e.Request.URL, "http") {
		t.requests[e.RequestID] = time.Now()
	}
}

func (t *Tab) onResponse(e *networkEvent) {
	if e.Response.MimeType == "text/event-stream" || e.Response.Status == 204 {
		delete(t.requests, e.RequestID)
	}
	// The browser never finishes such a body unless the page reads it.
	if e.Type == "Fetch" && strings.Contains(e.Response.Headers.CacheControl, "no-store") {
		time.AfterFunc(unreadBodyLimit, func() {
			t.browser.mu.Lock()
			defer t.browser.mu.Unlock()
			delete(t.requests, e.RequestID)
			t.browser.announce()
		})
	}
	if e.Type != "Document" {
		return
	}
	if e.RequestID == t.incoming.request {
		t.incoming.status = e.Response.Status
	}
	ip, err := netip.ParseAddr(strings.Trim(e.Response.RemoteIP, "[]"))
	if site, unparsed := origin.Parse(e.Response.URL); err == nil && unparsed == nil && origin.IsLocalIP(ip) {
		t.browser.local[site] = true
	}
}

func (t *Tab) onRequestEnded(e *networkEvent) {
	delete(t.requests, e.RequestID)
	if e.RequestID != t.incoming.request || e.ErrorText == "" {
		return
	}
	t.incoming.failure = e.ErrorText
	// Any other failure goes on to show an error page.
	if e.ErrorText == errAborted && t.phase == fetching {
		t.endLoad()
	}
}

// endLoad goes on waiting a little if an answer with content showed no page:
// the browser tells of a download only afterwards.
func (t *Tab) endLoad() {
	if t.phase == fetching && t.incoming.status == http.StatusOK {
		t.enter(requested)
	} else {
		t.enter(idle)
	}
}
