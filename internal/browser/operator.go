package browser

import (
	"context"
	"time"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/overlay"
	"github.com/mafredri/cdp/protocol/page"
)

// Highlight shows the operator an element, in the browser's own overlay and not
// in the page. It is a courtesy, so it fails silently.
func (d *Document) Highlight(ctx context.Context, element int) {
	if d.Tab.browser.headless {
		return
	}
	object, err := d.object(ctx, "drawn", element)
	if err != nil {
		return
	}
	d.Tab.HideHighlight()
	tint := &dom.RGBA{R: 255, G: 140, B: 0, A: new(0.45)}
	config := overlay.HighlightConfig{ContentColor: tint, PaddingColor: tint, BorderColor: &dom.RGBA{R: 230, G: 80, B: 0}}
	d.session.Start("DOM.enable", nil)
	d.session.Start("Overlay.enable", nil)
	d.session.Start("Overlay.highlightNode", overlay.NewHighlightNodeArgs(config).SetObjectID(object))
	d.Tab.browser.mu.Lock()
	defer d.Tab.browser.mu.Unlock()
	d.Tab.highlighted = &d.session
	d.Tab.highlights++
}

// FadeHighlight takes the highlight away in a moment: a gesture is too quick for the eye.
func (t *Tab) FadeHighlight() {
	const linger = 400 * time.Millisecond
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	shown := t.highlights
	time.AfterFunc(linger, func() {
		t.browser.mu.Lock()
		defer t.browser.mu.Unlock()
		if t.highlights == shown {
			t.hideHighlight()
		}
	})
}

// HideHighlight takes the highlight away.
func (t *Tab) HideHighlight() {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	t.hideHighlight()
}

func (t *Tab) hideHighlight() {
	if t.highlighted != nil {
		t.highlighted.Start("Overlay.hideHighlight", nil)
		t.highlighted = nil
	}
}

// SetHandedOver gives the tab and its popups to the operator, or takes them back.
// While they have them, only denied origins are fenced.
func (t *Tab) SetHandedOver(handedOver bool) {
	t.HideHighlight()
	b := t.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	t.handedOver = handedOver
	for _, a := range b.targets {
		if a.tab == nil {
			continue
		}
		b.fenceSockets(a)
		if a.hasDocuments() {
			a.session.Start("Page.setInterceptFileChooserDialog", page.NewSetInterceptFileChooserDialogArgs(!a.tab.isHandedOver()))
		}
	}
}

// HasWindow reports whether the operator can see the browser.
func (b *Browser) HasWindow() bool { return !b.headless }

// BringToFront shows the operator the tab. It waits, so that a window opened next lies above it.
func (t *Tab) BringToFront(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_ = t.session.Call(ctx, "Page.bringToFront", nil, nil) // a frozen tab comes all the same
}

func (t *Tab) isHandedOver() bool {
	return t.handedOver || (t.Opener != nil && t.Opener.isHandedOver())
}
