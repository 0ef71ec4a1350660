package browser

import (
	"context"
	"slices"
)

// IsWatched reports whether a control has a listener of its own for a change of its value.
func (d *Document) IsWatched(ctx context.Context, element int) (bool, error) {
	asked, err := d.askForListeners(ctx, "alone", element)
	if err != nil {
		return false, err
	}
	if len(asked) == 0 {
		return false, ErrGone
	}
	type listener struct{ Type string }
	var reply struct{ Listeners []listener }
	err = d.await(ctx, asked[0], &reply)
	return slices.ContainsFunc(reply.Listeners, func(l listener) bool { return l.Type == "change" || l.Type == "input" }), err
}
