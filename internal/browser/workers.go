package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/target"

	"polder/internal/devtools"
	"polder/internal/origin"
)

// The functions of this file run with b.mu held.

// worker is a shared or service worker. It belongs to no one tab, and may serve
// the operator's too, so it is fenced only while one of ours can use it.
type worker struct {
	info target.Info
	// attached is nil while the worker is left alone.
	attached *attachment
	// attaching is set from the request for a session until that has come.
	attaching bool
	// fenced is set once the browser has answered for the fence around it.
	fenced bool
}

func (b *Browser) workerFor(info target.Info) *worker {
	if b.workers[info.TargetID] == nil {
		b.workers[info.TargetID] = &worker{info: info}
	}
	return b.workers[info.TargetID]
}

// canUse reports whether a page of the tab can have started a worker, or can talk to it.
func (t *Tab) canUse(worker target.Info) bool {
	site, err := origin.Parse(strings.TrimPrefix(worker.URL, "blob:"))
	// Nothing tells whose a worker with a data: address is.
	return t.visited[site] || (err != nil && strings.HasPrefix(worker.URL, "data:"))
}

// mustFence takes in a shared worker at every level: once it runs, its requests
// can be held only if they could be from its start.
func (b *Browser) mustFence(worker target.Info) bool {
	needed := b.fence.coversResources() || worker.Type == "shared_worker"
	return needed && b.sharesContext(worker) && slices.ContainsFunc(b.tabs, func(tab *Tab) bool { return tab.canUse(worker) })
}

// holdNewWorkers has new service workers wait for the fence, if it has anything to stop there.
func (b *Browser) holdNewWorkers() *devtools.Pending {
	if b.fence.coversResources() {
		return b.root.Start("Target.setAutoAttach", autoAttach("page", "shared_worker", "service_worker"))
	}
	return b.root.Start("Target.setAutoAttach", autoAttach("page", "shared_worker"))
}

// reviewWorkers attaches to the running workers that have become ours, and lets go of the others.
func (b *Browser) reviewWorkers() {
	for _, w := range b.workers {
		switch ours := b.mustFence(w.info); {
		case ours && w.attached == nil && !w.attaching:
			w.attaching = true
			go b.awaitAttachment(w, b.root.Start("Target.attachToTarget", target.NewAttachToTargetArgs(w.info.TargetID).SetFlatten(true)))
		case !ours && w.attached != nil:
			b.release(w.attached)
			w.attached = nil
		}
	}
}

// awaitAttachment runs without b.mu.
func (b *Browser) awaitAttachment(w *worker, attaching *devtools.Pending) {
	_ = waitBriefly(attaching)
	b.mu.Lock()
	defer b.mu.Unlock()
	w.attaching = false
	b.announce()
}

// workersFenced reports whether no worker of a tab's is still being fenced.
func (b *Browser) workersFenced(tab *Tab) bool {
	for _, w := range b.workers {
		if (w.attaching || (w.attached != nil && !w.fenced)) && tab.canUse(w.info) {
			return false
		}
	}
	return true
}

// visit runs load once the fence is around the workers that a site's document could talk to.
func (b *Browser) visit(tab *Tab, site origin.Origin, load func()) {
	if !site.IsZero() {
		tab.visited[site] = true
	}
	if b.reviewWorkers(); b.workersFenced(tab) {
		load()
		return
	}
	go func() {
		// Each step that this waits for has a deadline.
		_ = b.until(context.Background(), func() bool { return b.workersFenced(tab) })
		load()
	}()
}

func (b *Browser) onWorkerAttached(a *attachment, waiting bool) {
	w := b.workerFor(a.info)
	if w.attached != nil || !b.mustFence(a.info) {
		b.release(a)
		return
	}
	w.attached, w.fenced = a, waiting
	b.targets[a.session.ID] = a
	b.startWorker(a)
}

// startWorker fences a worker that is new, running or starting again, and lets it run.
func (b *Browser) startWorker(a *attachment) {
	watching := a.watchNetwork()
	setup := b.raiseFence(a)
	go func() {
		// The rules for sockets are lost on a shared worker that has no process yet.
		// A new service worker, though, gets none until it is resumed.
		if a.info.Type == "shared_worker" {
			_ = waitBriefly(watching)
			b.mu.Lock()
			setup = append(setup, b.fenceSockets(a)...)
			b.mu.Unlock()
		}
		_ = waitBriefly(a.session.Start("Runtime.runIfWaitingForDebugger", nil))
		_ = waitBriefly(setup...)
		b.mu.Lock()
		if w := b.workers[a.info.TargetID]; w != nil && w.attached == a {
			w.fenced = true
		}
		b.announce()
		b.mu.Unlock()
		b.closeIfUnfenced(a, setup)
	}()
}

func (b *Browser) onWorkerDetached(a *attachment) {
	if w := b.workers[a.info.TargetID]; w != nil && w.attached == a {
		w.attached = nil
	}
}
