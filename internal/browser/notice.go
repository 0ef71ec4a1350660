package browser

import (
	"slices"

	"polder/internal/origin"
)

// NoticeKind is something that happened in a tab which its page does not show.
type NoticeKind int

// The kinds of notice.
const (
	BlockedPage NoticeKind = iota
	BlockedFrame
	BlockedResource
	RefusedResend
	WantsHTTPAuth
	PopupOpened
	TabClosed
	TooManyTabs
	StrayTab
	Unfenced
	DownloadBegan
	DownloadDone
	DownloadFailed
	DownloadRefused
)

// maxNotices bounds what a page can pile up between two calls.
const maxNotices = 200

// Notice is one such event.
type Notice struct {
	Kind   NoticeKind
	Tab    string
	Origin origin.Origin
	// File is a download's path once it is done, and before that the name that the page suggested.
	File string
}

func (b *Browser) notify(notice Notice) {
	// A page's blocked requests must not crowd out what matters more.
	if (notice.Kind == BlockedFrame || notice.Kind == BlockedResource) && len(b.notices) >= maxNotices/2 {
		return
	}
	// A finished download must be reported, as it still has to be moved.
	if (len(b.notices) < maxNotices || notice.Kind == DownloadDone) && !slices.Contains(b.notices, notice) {
		b.notices = append(b.notices, notice)
	}
}

// TakeNotices returns what has happened since it was last called.
func (b *Browser) TakeNotices() []Notice {
	b.mu.Lock()
	defer b.mu.Unlock()
	notices := b.notices
	b.notices = nil
	for _, tab := range b.tabs {
		if tab.unannounced && !tab.closing && !tab.isHandedOver() {
			tab.unannounced = false
			site, _ := origin.Parse(tab.addresses[tab.mainFrame()])
			notices = append(notices, Notice{Kind: PopupOpened, Tab: tab.ID, Origin: site})
		}
	}
	for _, d := range b.downloads {
		if !d.announced {
			d.announced = true
			notices = append(notices, Notice{Kind: DownloadBegan, Tab: d.tab.ID, File: d.name})
		}
	}
	return notices
}

// BlockedPage returns the origin of a page that the fence kept from a tab since the notices were last taken.
func (t *Tab) BlockedPage() (origin.Origin, bool) {
	notice, found := t.takeNotice(BlockedPage)
	return notice.Origin, found
}

// RefusedResend reports whether moving through history would have sent a form again.
func (t *Tab) RefusedResend() bool {
	_, found := t.takeNotice(RefusedResend)
	return found
}

func (t *Tab) takeNotice(kind NoticeKind) (Notice, bool) {
	b := t.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.notices, func(n Notice) bool { return n.Kind == kind && n.Tab == t.ID })
	if i < 0 {
		return Notice{}, false
	}
	notice := b.notices[i]
	b.notices = slices.Delete(b.notices, i, i+1)
	return notice, true
}
