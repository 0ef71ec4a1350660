package gesture

import (
	"context"

	"polder/internal/browser"
	"polder/internal/view"
)

// Obstacle is why a press cannot reach an element.
type Obstacle string

// The obstacles.
const (
	Hidden  Obstacle = "hidden"
	Covered Obstacle = "covered"
	// Inner means that every point of it belongs to a control inside it.
	Inner Obstacle = "inner"
	// Evasive means that it moved, or lost the focus, at every attempt.
	Evasive Obstacle = "evasive"
)

// Blocked is the error for a gesture of which nothing reached the page.
type Blocked struct {
	Obstacle Obstacle
	// Cover lists the controls of what lies over the element.
	Cover []view.Ref
}

func (b *Blocked) Error() string { return "the element is " + string(b.Obstacle) }

type point [2]float64

type sighting struct {
	Point    point
	Obstacle Obstacle
	Cover    []int
}

func (s sighting) blocked(document *browser.Document) *Blocked {
	blocked := &Blocked{Obstacle: s.Obstacle}
	for _, node := range s.Cover {
		blocked.Cover = append(blocked.Cover, view.Ref{Document: document.Serial, Node: node})
	}
	return blocked
}

// aim returns a point of the tab's view at which a press reaches the target, scrolling if need be.
func (t *Target) aim(ctx context.Context) (point, error) {
	var blocked *Blocked
	for _, force := range []bool{false, true} {
		var s sighting
		if err := t.Document.Call(ctx, &s, "aim", t.Control.Node, force); err != nil {
			return point{}, err
		}
		if s.Obstacle != "" {
			return point{}, s.blocked(t.Document)
		}
		at, inTheWay, err := outOfFrames(ctx, t.Document, s.Point)
		if err != nil || inTheWay == nil {
			return at, err
		}
		blocked = inTheWay
	}
	return point{}, blocked
}

// outOfFrames carries a point up to the top document, and tells of the first thing in its way.
func outOfFrames(ctx context.Context, document *browser.Document, at point) (point, *Blocked, error) {
	var blocked *Blocked
	for ; document.Parent != nil; document = document.Parent {
		var s sighting
		if err := document.Parent.Call(ctx, &s, "throughFrame", document.Owner, at); err != nil {
			return point{}, nil, err
		}
		if at = s.Point; s.Obstacle != "" && blocked == nil {
			blocked = s.blocked(document.Parent)
		}
	}
	return at, blocked, nil
}

// Reach makes sure that a person could get at the target.
func (t *Target) Reach(ctx context.Context) error {
	_, err := t.aim(ctx)
	return err
}

// Scrolling says how to scroll. With a node and no distance, the node is brought into view.
type Scrolling struct {
	Node int     `json:"id,omitempty"`
	DX   float64 `json:"dx,omitempty"`
	DY   float64 `json:"dy,omitempty"`
	To   string  `json:"to,omitempty"`
}

// Scrolled is where a pane stands afterwards.
type Scrolled struct {
	Moved  bool
	Extent struct{ Above, Below, Beside, Height int }
}

// Scroll moves a pane by script: a wheel would turn a number field or zoom a map under the pointer.
func Scroll(ctx context.Context, document *browser.Document, how Scrolling) (Scrolled, error) {
	var result struct {
		Scrolled
		// Frame is set instead if the document does not scroll, and a frame fills it.
		Frame int
	}
	if err := document.Call(ctx, &result, "scrollPane", how); err != nil || result.Frame == 0 {
		return result.Scrolled, err
	}
	child, _, err := document.Child(ctx, result.Frame)
	if child == nil {
		return Scrolled{}, err
	}
	return Scroll(ctx, child, how)
}
