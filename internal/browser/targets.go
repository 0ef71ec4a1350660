package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/target"

	"polder/internal/devtools"
	"polder/internal/pagescript"
)

// The functions of this file run with b.mu held.

func (b *Browser) addTab(id target.ID, opener *Tab) *Tab {
	tab := &Tab{
		ID: b.nameTab(), Opener: opener, browser: b, target: id,
		addresses: map[page.FrameID]string{},
		documents: map[page.FrameID]*Document{},
		requests:  map[network.RequestID]time.Time{},
	}
	b.tabs = append(b.tabs, tab)
	return tab
}

func (b *Browser) tabOf(id target.ID) *Tab {
	if i := slices.IndexFunc(b.tabs, func(tab *Tab) bool { return tab.target == id }); i >= 0 {
		return b.tabs[i]
	}
	return nil
}

func (b *Browser) discard(tab *Tab) {
	b.root.Start("Target.closeTarget", target.NewCloseTargetArgs(tab.target))
	b.forget(tab)
}

func (b *Browser) forget(tab *Tab) {
	tab.closed = true
	tab.dropDocuments()
	b.tabs = slices.DeleteFunc(b.tabs, func(other *Tab) bool { return other == tab })
	for id, a := range b.targets {
		if a.tab == tab {
			delete(b.targets, id)
			a.session.Abandon()
		}
	}
}

// prepare fences a target and asks for its events, then lets it run.
func (b *Browser) prepare(a *attachment) []*devtools.Pending {
	b.targets[a.session.ID] = a
	s := a.session
	setup := []*devtools.Pending{s.Start("Network.enable", network.NewEnableArgs().SetMaxTotalBufferSize(0).SetMaxResourceBufferSize(0).SetMaxPostDataSize(1))}
	setup = append(setup, b.raiseFence(a)...)
	if a.hasDocuments() {
		setup = append(setup,
			s.Start("Page.enable", nil),
			s.Start("Page.addScriptToEvaluateOnNewDocument", page.NewAddScriptToEvaluateOnNewDocumentArgs(pagescript.Early()).SetWorldName(pagescript.World)),
			s.Start("Page.setInterceptFileChooserDialog", page.NewSetInterceptFileChooserDialogArgs(!a.tab.isHandedOver())),
			s.Start("Target.setAutoAttach", autoAttach("iframe", "worker")),
		)
	}
	if a.hasDocuments() && b.own != nil {
		setup = append(setup, s.Start("DOMStorage.enable", nil))
	}
	if a.info.Type == "page" {
		// Without it, a tab that nobody looks at takes seconds over each click.
		setup = append(setup, s.Start("Emulation.setFocusEmulationEnabled", emulation.NewSetFocusEmulationEnabledArgs(true)))
	}
	s.Start("Runtime.runIfWaitingForDebugger", nil)
	return setup
}

func (a *attachment) hasDocuments() bool { return a.info.Type == "page" || a.info.Type == "iframe" }

func (b *Browser) onAttached(parent *attachment, event *target.AttachedToTargetReply) {
	info := event.TargetInfo
	a := &attachment{session: b.conn.Session(string(event.SessionID)), info: info}
	switch {
	case parent != nil:
		a.tab = parent.tab
		if info.Type == "iframe" {
			a.tab.dropDocument(page.FrameID(info.TargetID))
		}
	case info.Type != "page":
		if !b.servesOurTabs(info) {
			b.release(a)
			return
		}
	case b.tabOf(info.TargetID) != nil && !event.WaitingForDebugger:
		return // OpenTab's own attachment.
	case info.OpenerID == nil || b.tabOf(*info.OpenerID) == nil:
		b.release(a)
		return
	default:
		opener := b.tabOf(*info.OpenerID)
		if len(b.tabs) >= MaxTabs {
			b.notify(Notice{Kind: TooManyTabs, Tab: opener.ID})
			b.root.Start("Target.closeTarget", target.NewCloseTargetArgs(info.TargetID))
			return
		}
		a.tab = b.addTab(info.TargetID, opener)
		a.tab.session, a.tab.unannounced = a.session, true
		a.tab.graceUntil = opener.graceUntil
		a.tab.enter(requested)
	}
	go b.closeIfUnfenced(a, b.prepare(a))
}

// release lets go of a target that is not ours.
func (b *Browser) release(a *attachment) {
	a.session.Start("Runtime.runIfWaitingForDebugger", nil)
	b.root.Start("Target.detachFromTarget", target.NewDetachFromTargetArgs().SetSessionID(target.SessionID(a.session.ID)))
}

// closeIfUnfenced closes a tab if the browser refused to fence a part of it. It runs without b.mu.
func (b *Browser) closeIfUnfenced(a *attachment, setup []*devtools.Pending) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_, refused := errors.AsType[*devtools.Error](waitAll(ctx, setup))
	if !refused || !a.hasDocuments() {
		return
	}
	// A target that is on its way out refuses everything, and then detaches.
	ctx, cancel = context.WithTimeout(ctx, time.Second)
	defer cancel()
	if b.until(ctx, func() bool { return b.targets[a.session.ID] == nil }) == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.notify(Notice{Kind: Unfenced, Tab: a.tab.ID})
	b.discard(a.tab)
	b.announce()
}

func (b *Browser) onDetached(event *target.DetachedFromTargetReply) {
	b.conn.Session(string(event.SessionID)).Abandon()
	a := b.targets[string(event.SessionID)]
	delete(b.targets, string(event.SessionID))
	switch {
	case a == nil || a.tab == nil:
	case a.info.Type == "page":
		if !a.tab.closing && !a.tab.unannounced {
			b.notify(Notice{Kind: TabClosed, Tab: a.tab.ID})
		}
		b.forget(a.tab)
	default:
		a.tab.dropDocument(page.FrameID(a.info.TargetID))
	}
}
