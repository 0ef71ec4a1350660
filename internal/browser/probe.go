package browser

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/domdebugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"polder/internal/devtools"
)

// maxAdopted bounds the nodes that one probe hands to the page scripts.
const maxAdopted = 3000

// Probe tells the page scripts what no script can see in the part that they
// last read: closed shadow roots and click listeners. It returns true if
// reading again would give more.
func (d *Document) Probe(ctx context.Context) (bool, error) {
	var (
		roots    []dom.BackendNodeID
		rootsErr = make(chan error, 1)
	)
	go func() {
		var err error
		roots, err = d.closedRoots(ctx)
		rootsErr <- err
	}()
	listening, err := d.newListeners(ctx)
	if err = errors.Join(err, <-rootsErr); err != nil {
		return false, err
	}
	// A new closed root may hold frames, so listeners wait for the next probe.
	adopted := roots
	if len(roots) == 0 {
		slices.Sort(listening)
		adopted = slices.Compact(listening)
	}
	var resolving []*devtools.Pending
	for _, node := range adopted[:min(len(adopted), maxAdopted)] {
		d.listeners[node] = true
		args := dom.NewResolveNodeArgs().SetBackendNodeID(node).SetExecutionContextID(d.context).SetObjectGroup(objectGroup)
		resolving = append(resolving, d.session.Start("DOM.resolveNode", args))
	}
	var nodes []any
	for _, command := range resolving {
		var resolved dom.ResolveNodeReply
		if err := d.await(ctx, command, &resolved); err != nil && !errors.Is(err, ErrGone) {
			return false, err
		}
		if resolved.Object.ObjectID != nil {
			nodes = append(nodes, *resolved.Object.ObjectID)
		}
	}
	var news bool
	if len(nodes) > 0 {
		err = d.Call(ctx, &news, "adopt", nodes...)
	}
	return news, err
}

// describedNode is an element as deep serialisation gives it.
type describedNode struct {
	Value struct {
		BackendNodeID dom.BackendNodeID
		ShadowRoot    *describedNode
	}
}

// describeAll runs a page script that returns elements. Deep serialisation
// identifies them all, and reveals their closed roots, in one command.
func (d *Document) describeAll(ctx context.Context, script string, args ...any) ([]describedNode, error) {
	options := runtime.SerializationOptions{
		Serialization: "deep", MaxDepth: new(2),
		AdditionalParameters: json.RawMessage(`{"includeShadowTree":"all","maxNodeDepth":0}`),
	}
	result, err := d.invoke(ctx, script, d.invocation(script, args...).SetSerializationOptions(options))
	if err != nil || result.DeepSerializedValue == nil {
		return nil, err
	}
	var nodes []describedNode
	err = json.Unmarshal(result.DeepSerializedValue.Value, &nodes)
	return nodes, err
}

func (d *Document) closedRoots(ctx context.Context) ([]dom.BackendNodeID, error) {
	hosts, err := d.describeAll(ctx, "takeSuspects")
	var roots []dom.BackendNodeID
	for _, host := range hosts {
		if root := host.Value.ShadowRoot; root != nil {
			roots = append(roots, root.Value.BackendNodeID)
		}
	}
	return roots, err
}

// askForListeners starts a query below each element that a page script returns.
// It asks through handles of the page's own world, where it runs no script:
// asked through the isolated world's, Chromium's renderer crashes at a later collection.
func (d *Document) askForListeners(ctx context.Context, script string, args ...any) ([]*devtools.Pending, error) {
	roots, err := d.describeAll(ctx, script, args...)
	if err != nil {
		return nil, err
	}
	var resolving, asked []*devtools.Pending
	for _, root := range roots {
		// With an object group, each listener would come with its source.
		resolving = append(resolving, d.session.Start("DOM.resolveNode", dom.NewResolveNodeArgs().SetBackendNodeID(root.Value.BackendNodeID)))
	}
	for _, command := range resolving {
		var resolved dom.ResolveNodeReply
		if err := d.await(ctx, command, &resolved); err != nil && !errors.Is(err, ErrGone) {
			return nil, err
		}
		if object := resolved.Object.ObjectID; object != nil {
			asked = append(asked, d.session.Start("DOMDebugger.getEventListeners", domdebugger.NewGetEventListenersArgs(*object).SetDepth(-1).SetPierce(true)))
			d.session.Start("Runtime.releaseObject", runtime.NewReleaseObjectArgs(*object))
		}
	}
	return asked, nil
}

// newListeners returns the elements with a pointer listener that the page scripts do not know yet.
func (d *Document) newListeners(ctx context.Context) ([]dom.BackendNodeID, error) {
	nodes, err := d.listenersBelow(ctx, "listenerRoots")
	if err != nil || len(nodes) == 0 {
		return nil, err
	}
	// The browser also lists those in frames. Resolved here, they would get this
	// document's prototypes, and be no elements to their own document's scripts.
	foreign, err := d.listenersBelow(ctx, "frameElements")
	if err != nil {
		return nil, err
	}
	for _, node := range foreign {
		d.listeners[node] = true
	}
	return slices.DeleteFunc(nodes, func(node dom.BackendNodeID) bool { return d.listeners[node] }), nil
}

// listenersBelow lists the unknown listening nodes below the elements that a page script returns.
func (d *Document) listenersBelow(ctx context.Context, script string) ([]dom.BackendNodeID, error) {
	asked, err := d.askForListeners(ctx, script)
	if err != nil {
		return nil, err
	}
	// A page that keeps replacing its nodes would grow the set without end. Forgetting costs one more handing in.
	if len(d.listeners) > 2*maxAdopted {
		clear(d.listeners)
	}
	var nodes []dom.BackendNodeID
	for _, command := range asked {
		var reply struct {
			Listeners []struct {
				Type          string
				BackendNodeID dom.BackendNodeID
			}
		}
		if err := d.await(ctx, command, &reply); err != nil {
			return nil, err
		}
		for _, listener := range reply.Listeners {
			switch listener.Type {
			case "click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu", "drop", "mouseenter":
				if node := listener.BackendNodeID; node != 0 && !d.listeners[node] {
					nodes = append(nodes, node)
				}
			}
		}
	}
	return nodes, nil
}
