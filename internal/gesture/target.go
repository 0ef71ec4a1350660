// Package gesture acts on a page with real input events. It decides nothing:
// its caller has judged the target, and it makes sure that the gesture reaches
// that target or nothing.
package gesture

import (
	"context"
	"errors"

	"polder/internal/browser"
	"polder/internal/gate"
	"polder/internal/refusal"
	"polder/internal/sensitive"
	"polder/internal/view"
)

// Entry is how a control takes a value.
type Entry string

// The ways to take a value. A control that takes none has the empty entry.
const (
	Text   Entry = "text"
	Editor Entry = "editor"
	// Picked is a date, time, range or colour.
	Picked Entry = "picked"
	Toggle Entry = "toggle"
	// Select is a native list, and List an ARIA one.
	Select Entry = "select"
	List   Entry = "list"
	File   Entry = "file"
)

// Target is an element as it was just inspected. Its texts are the page's own, secrets included.
type Target struct {
	Document *browser.Document `json:"-"`
	// Strict makes a gesture also require the same row, destination and amounts.
	Strict bool `json:"-"`

	Control   view.Control
	Entry     Entry
	Multiline bool
	// Field is nil unless the element holds a value that could be a secret.
	Field *sensitive.Field
	Facts gate.Control
	// FormTargets are the addresses that its form could be sent to.
	FormTargets      []string
	Seal, StrictSeal uint32
}

// Inspect describes an element. key is the key that will be pressed on it, if any.
func Inspect(ctx context.Context, document *browser.Document, node int, key string) (*Target, error) {
	target := &Target{Document: document}
	return target, document.Call(ctx, target, "inspect", node, key)
}

// judged lets the page scripts check the element again in the instant of the gesture.
type judged struct {
	ID     int    `json:"id"`
	Seal   uint32 `json:"seal"`
	Strict bool   `json:"strict"`
}

func (t *Target) judged() judged {
	if t.Strict {
		return judged{ID: t.Control.Node, Seal: t.StrictSeal, Strict: true}
	}
	return judged{ID: t.Control.Node, Seal: t.Seal}
}

// delivery mirrors Delivery in the page scripts.
type delivery struct {
	Began, Completed, Changed, Stopped bool
}

// endGuard learns what reached the element. A page that has moved on, or shows a
// dialog, can no longer tell, and did so because the gesture arrived.
func (t *Target) endGuard(ctx context.Context, sending error) (delivery, error) {
	arrived := delivery{Began: true, Completed: true}
	var d delivery
	err := sending
	if err == nil {
		err = t.Document.CallUnlessLeaving(ctx, &d, "endGuard")
	}
	if interrupted(t.Document.Tab, err) {
		t.Document.Post("endGuard")
		return arrived, nil
	}
	if refusal.Is(err, refusal.TabUnresponsive) || refusal.Is(err, refusal.BrowserUnreachable) {
		refused := refusal.From(err)
		refused.Fix = "The gesture was sent and may have taken effect: look before you repeat it. " + refused.Fix
	}
	return d, err
}

func refusedByDialog(err error) bool { return refusal.Is(err, refusal.DialogOpen) }

func interrupted(tab *browser.Tab, err error) bool {
	return errors.Is(err, browser.ErrGone) || refusedByDialog(err) || (err != nil && tab.State().Closed)
}

// Focused returns the element that has the keyboard focus, through admitted frames.
func Focused(ctx context.Context, document *browser.Document) (*browser.Document, int, error) {
	for {
		var focus struct {
			ID    int
			Frame bool
		}
		if err := document.Call(ctx, &focus, "focused"); err != nil || !focus.Frame {
			return document, focus.ID, err
		}
		child, _, err := document.Child(ctx, focus.ID)
		if err != nil {
			return nil, 0, err
		}
		if child == nil {
			return nil, 0, refusal.New(refusal.OriginNotAllowed, "the focus is in a frame that is not admitted, so no key was pressed").
				WithFix("Give the mark of the element that should get the key.")
		}
		document = child
	}
}
