package browser

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/domdebugger"
)

// IsWatched reports whether an element itself has a listener for a change of its value.
func (d *Document) IsWatched(ctx context.Context, element int) (bool, error) {
	object, err := d.object(ctx, "element", element)
	if err != nil {
		return false, err
	}
	type listener struct{ Type string }
	var reply struct{ Listeners []listener }
	// Without piercing, the browser lists only the listeners of our own world.
	args := domdebugger.NewGetEventListenersArgs(object).SetPierce(true)
	err = d.command(ctx, "DOMDebugger.getEventListeners", args, &reply)
	return slices.ContainsFunc(reply.Listeners, func(l listener) bool { return l.Type == "change" || l.Type == "input" }), err
}
