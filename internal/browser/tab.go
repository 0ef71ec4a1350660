package browser

import (
	"context"
	"errors"
	"time"

	"github.com/mafredri/cdp/protocol/input"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"

	"polder/internal/devtools"
	"polder/internal/origin"
	"polder/internal/refusal"
)

// patience is how long a tab may take over one ordinary command.
const patience = 10 * time.Second

// Tab is a tab that the server opened, or a popup of one.
type Tab struct {
	ID string
	// Opener is nil unless the tab is a popup.
	Opener *Tab

	browser *Browser
	target  target.ID
	session devtools.Session

	addresses map[page.FrameID]string
	documents map[page.FrameID]*Document
	requests  map[network.RequestID]time.Time

	phase           phase
	phaseSince      time.Time
	incoming, shown load
	commits         int
	// refusePost is set while history moves, so that no form is sent again.
	refusePost bool

	dialog      *Dialog
	chooser     *chooser
	dragged     *input.DragData
	highlighted *devtools.Session
	// highlights counts them, so that an old timer does not hide a new one.
	highlights int
	// recordings counts the captures that keep the tab drawing.
	recordings int
	// stage is that of the last gesture, if the browser has windows.
	stage stage

	// visited holds the sites whose documents the tab has asked for, and whose workers it can so have started.
	visited map[origin.Origin]bool
	// decisions counts the requests that the fence has judged.
	decisions  int
	graceUntil time.Time
	handedOver bool

	unannounced, closing, closed, crashed bool
}

// load is what is known of the request for a tab's main document.
type load struct {
	request network.RequestID
	method  string
	status  int
	failure string
}

// State is how a tab stands. Getting it never waits for the page.
type State struct {
	Address string
	// Origin is zero for an empty tab and for an error page.
	Origin origin.Origin
	// Status is the HTTP status of the document, and Failure the browser's network error.
	Status  int
	Failure string
	// Commits counts the documents that the tab has shown.
	Commits                              int
	Dialog                               *Dialog
	Loading, Closed, Crashed, HandedOver bool
	// ChoosingFile is true if the page has asked for a file since the last gesture began.
	ChoosingFile bool
}

// State returns how the tab stands.
func (t *Tab) State() State {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	address := t.addresses[t.mainFrame()]
	site, _ := origin.Parse(address)
	return State{
		Address: address, Origin: site, Status: t.shown.status, Failure: t.shown.failure, Commits: t.commits,
		Dialog: t.dialog, Loading: t.phase != idle, Closed: t.closed, Crashed: t.crashed,
		HandedOver: t.isHandedOver(), ChoosingFile: t.chooser != nil,
	}
}

func (t *Tab) mainFrame() page.FrameID { return page.FrameID(t.target) }

// Start sends a command to the tab without waiting.
func (t *Tab) Start(method string, args any) *devtools.Pending { return t.session.Start(method, args) }

// Call sends a command to the tab and waits for it.
func (t *Tab) Call(ctx context.Context, method string, args, reply any) error {
	return t.Await(ctx, t.Start(method, args), reply)
}

type patienceKey struct{}

// WithPatience changes how long commands under ctx may take.
func WithPatience(ctx context.Context, limit time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, limit)
}

// Await waits for a command, but not through a dialog or a crash, which would
// leave it unanswered. Every way in which a tab can fail becomes a refusal.
func (t *Tab) Await(ctx context.Context, command *devtools.Pending, reply any) error {
	limit, set := ctx.Value(patienceKey{}).(time.Duration)
	if !set {
		limit = patience
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var obstacle error
	for waiting := true; waiting; {
		t.browser.mu.Lock()
		changed := t.browser.changed
		obstacle = t.obstacle()
		t.browser.mu.Unlock()
		if obstacle != nil {
			cancel()
		}
		select {
		case <-changed:
		case <-command.Done():
			waiting = false
		case <-ctx.Done():
			waiting = false
		}
	}
	switch err := command.Wait(ctx, reply); {
	case err == nil:
		return nil
	case errors.Is(err, devtools.ErrClosed):
		return unreachable(devtools.ErrClosed)
	case obstacle != nil:
		return obstacle
	case errors.Is(err, context.DeadlineExceeded):
		return refusal.New(refusal.TabUnresponsive, "tab %s does not answer: its page is busy, frozen or waiting for its server", t.ID).
			WithFix("Try again, or close it with close_tab.")
	default:
		return err
	}
}

// Obstacle returns the refusal for a tab that can answer nothing now, or nil.
func (t *Tab) Obstacle() error {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return t.obstacle()
}

func (t *Tab) obstacle() error {
	switch {
	case t.closed:
		return refusal.New(refusal.TabNotOwned, "tab %s has closed", t.ID).WithFix("Call list_tabs to see the others.")
	case t.crashed:
		return refusal.New(refusal.TabUnresponsive, "the page in tab %s has crashed", t.ID).WithFix("Load it again with navigate, or close it with close_tab.")
	case t.dialog != nil:
		return refusal.New(refusal.DialogOpen, "a dialog is open in tab %s, and the page waits for it", t.ID).WithFix("Answer it with handle_dialog.")
	}
	return nil
}

// Close closes the tab whatever its beforeunload handler says.
func (t *Tab) Close(ctx context.Context) error {
	b := t.browser
	t.leaveInsideFence(ctx)
	b.mu.Lock()
	t.closing = true
	b.mu.Unlock()
	// Chromium 156 crashes if it closes a tab while it is telling a client of a frame's dialog.
	t.Start("Page.disable", nil)
	err := b.root.Call(ctx, "Target.closeTarget", target.NewCloseTargetArgs(t.target), nil)
	if errors.Is(err, devtools.ErrClosed) {
		return unreachable(devtools.ErrClosed)
	}
	// Staying attached until it has gone keeps the fence up for as long as the page runs.
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_ = b.until(ctx, func() bool { return t.closed })
	b.mu.Lock()
	defer b.mu.Unlock()
	b.forget(t)
	return nil
}
