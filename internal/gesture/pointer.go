package gesture

import (
	"context"
	"errors"
	"time"

	"github.com/mafredri/cdp/protocol/input"

	"polder/internal/browser"
	"polder/internal/devtools"
)

const (
	// attempts bounds the tries at an element that moves. A try that missed reached nothing.
	attempts  = 6
	dragSteps = 8
)

// The ways in which a gesture can fail after some of it was sent.
var (
	ErrHalfClicked = errors.New("the element moved or was covered between the press and the release")
	ErrNotDropped  = errors.New("the element was pressed, but its destination changed or went")
	ErrUnseen      = errors.New("the element did not receive the gesture")
)

func mouse(kind string, at point) *input.DispatchMouseEventArgs {
	return input.NewDispatchMouseEventArgs(kind, at[0], at[1])
}

func awaitAll(ctx context.Context, tab *browser.Tab, commands ...*devtools.Pending) error {
	for _, command := range commands {
		if err := tab.Await(ctx, command, nil); err != nil {
			return err
		}
	}
	return nil
}

// Hover moves the pointer onto the target.
func (t *Target) Hover(ctx context.Context) error {
	at, err := t.aim(ctx)
	if err != nil {
		return err
	}
	tab := t.Document.Tab
	if err := tab.Call(ctx, "Input.dispatchMouseEvent", mouse("mouseMoved", at), nil); !interrupted(tab, err) {
		return err
	}
	return nil
}

// Click presses and releases a button on the target, count times.
func (t *Target) Click(ctx context.Context, right bool, count int) error {
	button, held, last := input.MouseButtonLeft, 1, "click"
	switch {
	case right:
		button, held, last = input.MouseButtonRight, 2, "contextmenu"
	case count == 2:
		last = "dblclick"
	}
	tab := t.Document.Tab
	d, _, err := t.press(ctx, last, func(at point) (sent []*devtools.Pending) {
		for n := 1; n <= count; n++ {
			sent = append(sent,
				tab.Start("Input.dispatchMouseEvent", mouse("mousePressed", at).SetButton(button).SetButtons(held).SetClickCount(n)),
				tab.Start("Input.dispatchMouseEvent", mouse("mouseReleased", at).SetButton(button).SetClickCount(n)))
		}
		return sent
	})
	if err == nil && !d.Completed {
		return ErrHalfClicked
	}
	return err
}

// press aims and sends pointer events under a guard, until their first one reaches the target.
func (t *Target) press(ctx context.Context, last string, send func(point) []*devtools.Pending) (delivery, point, error) {
	tab := t.Document.Tab
	for attempt := range attempts {
		at, err := t.aim(ctx)
		if _, blocked := errors.AsType[*Blocked](err); blocked && attempt > 0 {
			continue
		}
		if err == nil && t.Document.Parent != nil {
			at, err = t.enterFrame(ctx, at)
		}
		if err == nil {
			err = t.Document.Call(ctx, nil, "guardPointer", t.judged(), last)
		}
		if err != nil {
			return delivery{}, at, err
		}
		release := t.guardAround(ctx)
		moved := tab.Start("Input.dispatchMouseEvent", mouse("mouseMoved", at))
		d, err := t.endGuard(ctx, awaitAll(ctx, tab, append(send(at), moved)...))
		d.Stopped = release(err == nil && !d.Began) || d.Stopped
		switch {
		case err != nil || d.Began:
			return d, at, err
		case d.Changed:
			return d, at, browser.ErrGone
		case !d.Stopped:
			// The events went where no guard stood, so another try could be a second gesture.
			return d, at, ErrUnseen
		}
	}
	return delivery{}, point{}, &Blocked{Obstacle: Evasive}
}

// Drag carries the target onto another element of the same tab.
func (t *Target) Drag(ctx context.Context, onto *Target) error {
	if err := onto.Reach(ctx); err != nil {
		return err
	}
	tab := t.Document.Tab
	tab.Start("Input.setInterceptDrags", input.NewSetInterceptDragsArgs(true))
	defer tab.Start("Input.setInterceptDrags", input.NewSetInterceptDragsArgs(false))
	_, from, err := t.press(ctx, "mousedown", func(at point) []*devtools.Pending {
		return []*devtools.Pending{tab.Start("Input.dispatchMouseEvent", mouse("mousePressed", at).SetButton(input.MouseButtonLeft).SetButtons(1).SetClickCount(1))}
	})
	if err != nil {
		return err
	}
	end, err := carry(ctx, tab, from, onto)
	if err != nil {
		end = from
	}
	released := tab.Call(ctx, "Input.dispatchMouseEvent", mouse("mouseReleased", end).SetButton(input.MouseButtonLeft).SetClickCount(1), nil)
	switch err = errors.Join(err, released); {
	case refusedByDialog(err):
		return nil
	case errors.Is(err, browser.ErrGone):
		return ErrNotDropped
	}
	return err
}

// carry moves a held pointer to an element, and drops there what the page began to drag.
func carry(ctx context.Context, tab *browser.Tab, from point, onto *Target) (point, error) {
	move := func(at point) error {
		return tab.Call(ctx, "Input.dispatchMouseEvent", mouse("mouseMoved", at).SetButton(input.MouseButtonLeft).SetButtons(1), nil)
	}
	// Pages and the browser alike begin a drag only after a few pixels.
	if err := errors.Join(move(point{from[0] + 3, from[1] + 3}), move(point{from[0] + 7, from[1] + 7})); err != nil {
		return from, err
	}
	var s sighting
	err := onto.Document.Call(ctx, &s, "centre", onto.judged())
	if err == nil {
		s.Point, _, err = outOfFrames(ctx, onto.Document, s.Point)
	}
	to := s.Point
	if data := tab.Dragged(ctx, 100*time.Millisecond); data != nil {
		kinds := []string{"dragEnter", "dragOver", "drop"}
		if err != nil {
			kinds = []string{"dragCancel"}
		}
		for _, kind := range kinds {
			err = errors.Join(err, tab.Call(ctx, "Input.dispatchDragEvent", input.NewDispatchDragEventArgs(kind, to[0], to[1], *data), nil))
		}
		return to, err
	}
	for step := 1.0; step <= dragSteps && err == nil; step++ {
		err = move(point{from[0] + (to[0]-from[0])*step/dragSteps, from[1] + (to[1]-from[1])*step/dragSteps})
	}
	return to, err
}
