package session

import (
	"slices"
	"strings"

	"polder/internal/browser"
	"polder/internal/origin"
	"polder/internal/view"
)

// maxBlockedSites is how many a result names. A page with advertising asks for dozens.
const maxBlockedSites = 5

// reportNotices tells what has happened in the tabs that their pages do not
// show. It returns true if any of it could be what a gesture was for.
func (c *call) reportNotices() (eventful bool) {
	var blocked []origin.Origin
	defer func() { c.reportBlocked(blocked) }()
	pages := 0
	for _, n := range c.browser.TakeNotices() {
		eventful = eventful || (n.Kind != browser.BlockedFrame && n.Kind != browser.BlockedResource)
		switch n.Kind {
		case browser.BlockedPage:
			if pages++; pages <= maxBlockedSites {
				c.notifyOf(c.notAdmitted(n.Origin, "so the fence kept its page from loading"))
			}
		case browser.BlockedFrame, browser.BlockedResource:
			if !slices.Contains(blocked, n.Origin) {
				blocked = append(blocked, n.Origin)
			}
		case browser.RefusedResend:
			c.notifyOf(browser.ErrResend())
		case browser.WantsHTTPAuth:
			c.notify("%s asks for an HTTP password, which was declined: call hand_over so that the operator can give it", n.Origin)
		case browser.PopupOpened:
			c.notify("the page opened tab %s %s: pass tab_id to use it", n.Tab, n.Origin)
		case browser.TabClosed:
			c.notify("tab %s has closed", n.Tab)
		case browser.TooManyTabs:
			c.notify("a popup of %s was closed: %d tabs are open", n.Tab, browser.MaxTabs)
		case browser.StrayTab:
			c.notify("the page opened %s in a tab that cannot be fenced, which was closed: click the link plainly, or use open_tab", n.Origin)
		case browser.Unfenced:
			c.notify("tab %s was closed, because the fence could not be put around all of it", n.Tab)
		default:
			c.reportDownload(n)
		}
	}
	return eventful
}

// reportBlocked names the sites whose frames or requests the fence stopped.
func (c *call) reportBlocked(sites []origin.Origin) {
	var unlisted, denied []origin.Origin
	for _, site := range sites {
		switch {
		case site.IsZero() || len(site.Host) > maxHostBytes:
			c.notify("the fence blocked a frame or request to an address that belongs to no site")
		case c.browser.Access(site) == origin.Denied:
			denied = append(denied, site)
		default:
			unlisted = append(unlisted, site)
		}
	}
	if len(unlisted) > 0 {
		c.notify("the fence blocked frames or requests to %s. Command for the operator, if the page needs them: %s",
			nameSites(unlisted), c.allowCommand(unlisted[:min(len(unlisted), maxBlockedSites)]...))
	}
	if len(denied) > 0 {
		c.notify("the fence blocked frames or requests to %s, denied by the operator", nameSites(denied))
	}
}

func nameSites(sites []origin.Origin) string {
	var names []string
	for _, site := range sites[:min(len(sites), maxBlockedSites)] {
		names = append(names, site.String())
	}
	if len(sites) > len(names) {
		return strings.Join(names, ", ") + " and " + count(len(sites)-len(names), "other site", "other sites")
	}
	return strings.Join(names, ", ")
}

// reportDownload puts the file's name, which is the page's word, in the envelope.
func (c *call) reportDownload(n browser.Notice) {
	name := n.File
	switch n.Kind {
	case browser.DownloadBegan:
		c.notify("a download is under way in %s; a later result tells when it ends, unless the browser holds it as unsafe for the operator to decide", n.Tab)
	case browser.DownloadFailed:
		c.notify("a download in %s failed", n.Tab)
	case browser.DownloadRefused:
		c.notify("a download in %s was stopped: it is over %d GiB, or %d are under way", n.Tab, browser.MaxDownloadBytes>>30, browser.MaxDownloads)
		return
	case browser.DownloadDone:
		var err error
		if name, err = c.fileDownload(n.File); err != nil {
			c.notify("a download in %s ended, but could not be put in the vault's downloads", n.Tab)
			return
		}
		c.notify("a download in %s was saved in the vault's downloads", n.Tab)
		c.unjournaled = append(c.unjournaled, "downloaded: "+name)
	}
	c.reply.Note("download " + view.Quote(name))
}
