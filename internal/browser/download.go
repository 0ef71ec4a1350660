package browser

import (
	"os"
	"path/filepath"
	"time"

	cdpbrowser "github.com/mafredri/cdp/protocol/browser"

	"polder/internal/vault"
)

const (
	// MaxDownloadBytes bounds one download.
	MaxDownloadBytes = 4 << 30
	// MaxDownloads bounds the downloads under way at once.
	MaxDownloads = 20
)

type download struct {
	tab       *Tab
	name      string
	began     time.Time
	announced bool
}

type progressEvent struct {
	GUID     string  `json:"guid"`
	State    string  `json:"state"`
	Received float64 `json:"receivedBytes"`
	Total    float64 `json:"totalBytes"`
	FilePath string  `json:"filePath"`
}

// onDownloadBegins hears of every download in the browser, and keeps only those of our frames.
func (b *Browser) onDownloadBegins(e *cdpbrowser.DownloadWillBeginReply) {
	for _, tab := range b.tabs {
		_, known := tab.addresses[e.FrameID]
		if (!known && e.FrameID != tab.mainFrame()) || tab.isHandedOver() {
			continue
		}
		if e.FrameID == tab.mainFrame() && tab.phase < parsing {
			tab.enter(idle)
		}
		if len(b.downloads) >= MaxDownloads {
			b.refuseDownload(e.GUID, tab)
			return
		}
		// A popup that only downloads closes by itself.
		if tab.unannounced && tab.commits == 0 {
			tab.closing = true
			tab = tab.Opener
		}
		b.downloads[e.GUID] = &download{tab: tab, name: e.SuggestedFilename, began: time.Now()}
		return
	}
}

func (b *Browser) onDownloadProgress(e *progressEvent) {
	if b.own == nil || e.State == "inProgress" {
		b.followDownload(e)
		return
	}
	name := b.own.suggested[e.GUID]
	delete(b.own.suggested, e.GUID)
	// A stalled vault must not hold up the events of the session's tabs.
	go func() {
		if e.State == "completed" {
			e.FilePath = b.own.nameDownload(e.GUID, name)
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		b.followDownload(e)
		b.announce()
	}()
}

// nameDownload moves a finished download to the name that its page suggested, and returns where it is.
func (c *ownContext) nameDownload(guid, name string) string {
	unnamed := filepath.Join(c.incoming, filepath.Base(guid))
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return unnamed
	}
	// Unlike a rename, a link fails if the name is taken.
	named, err := vault.ClaimName(c.downloads, name, func(path string) error { return os.Link(unnamed, path) })
	if err != nil {
		return unnamed
	}
	_ = os.Remove(unnamed)
	return named
}

func (b *Browser) followDownload(e *progressEvent) {
	d := b.downloads[e.GUID]
	switch {
	case d == nil:
		return
	case e.State == "completed":
		b.notify(Notice{Kind: DownloadDone, Tab: d.tab.ID, File: e.FilePath})
	case e.State == "canceled":
		b.notify(Notice{Kind: DownloadFailed, Tab: d.tab.ID, File: d.name})
	case max(e.Received, e.Total) > MaxDownloadBytes:
		b.refuseDownload(e.GUID, d.tab)
	default:
		return
	}
	delete(b.downloads, e.GUID)
}

func (b *Browser) refuseDownload(guid string, tab *Tab) {
	b.root.Start("Browser.cancelDownload", cdpbrowser.NewCancelDownloadArgs(guid))
	b.notify(Notice{Kind: DownloadRefused, Tab: tab.ID})
}

func (b *Browser) isDownloading(tab *Tab, since time.Time) bool {
	for _, d := range b.downloads {
		if d.tab == tab && d.began.After(since) {
			return true
		}
	}
	return false
}
