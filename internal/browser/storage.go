package browser

import (
	"maps"
	"slices"
	"strings"

	"polder/internal/devtools"
	"polder/internal/origin"
	"polder/internal/sitedata"
)

// The local storage that is saved for a session. Beyond either bound, the origins that changed longest ago go.
const (
	maxStoredOrigins = 50
	maxStoredBytes   = 32 << 20
)

// storageMirror follows a context's local storage through its tabs' events, so
// that saving it never waits for a page. b.mu guards it.
type storageMirror struct {
	// areas ends with the one that changed last.
	areas []*storageArea
	// visited holds the origins that tabs have shown since each was last read whole.
	visited map[string]bool
}

type storageArea struct {
	origin string
	items  map[sitedata.Text]sitedata.Text
	// listed is items in order, or nil since a change.
	listed []sitedata.Item
}

type storageID struct {
	// Key is an origin and a slash, and more if the storage is a third party's, which is not saved.
	Key     string `json:"storageKey"`
	IsLocal bool   `json:"isLocalStorage"`
}

type storageEvent struct {
	ID    storageID     `json:"storageId"`
	Key   sitedata.Text `json:"key"`
	Value sitedata.Text `json:"newValue"`
}

func (m *storageMirror) follow(event devtools.Event) {
	if event.Method == "Page.frameNavigated" {
		on(event, func(e *struct {
			Frame struct{ ParentID, URL string }
		}) {
			if site, err := origin.Parse(e.Frame.URL); err == nil && e.Frame.ParentID == "" {
				m.visit(site.String())
			}
		})
	}
	change, isStorage := strings.CutPrefix(event.Method, "DOMStorage.domStorage")
	if !isStorage {
		return
	}
	on(event, func(e *storageEvent) {
		site, err := origin.Parse(e.ID.Key)
		if err != nil || !e.ID.IsLocal || e.ID.Key != site.String()+"/" {
			return
		}
		m.visit(site.String())
		switch items := m.change(site.String()).items; change {
		case "ItemAdded", "ItemUpdated":
			items[e.Key] = e.Value
		case "ItemRemoved":
			delete(items, e.Key)
		case "ItemsCleared":
			clear(items)
		}
	})
}

func (m *storageMirror) visit(site string) {
	if m.visited == nil {
		m.visited = map[string]bool{}
	}
	m.visited[site] = true
}

// change returns an origin's area, as the one that changed last.
func (m *storageMirror) change(site string) *storageArea {
	area := &storageArea{origin: site, items: map[sitedata.Text]sitedata.Text{}}
	if i := slices.IndexFunc(m.areas, func(a *storageArea) bool { return a.origin == site }); i >= 0 {
		area.items = m.areas[i].items
		m.areas = slices.Delete(m.areas, i, i+1)
	}
	m.areas = append(m.areas, area)
	return area
}

func (m *storageMirror) replace(stored sitedata.Storage) {
	items := m.change(stored.Origin).items
	clear(items)
	for _, item := range stored.Items {
		items[item[0]] = item[1]
	}
}

// list returns what is to be saved.
func (m *storageMirror) list() []sitedata.Storage {
	m.areas = slices.DeleteFunc(m.areas, func(a *storageArea) bool { return len(a.items) == 0 })
	var list []sitedata.Storage
	size := 0
	for _, area := range slices.Backward(m.areas) {
		if area.listed == nil {
			for _, key := range slices.Sorted(maps.Keys(area.items)) {
				area.listed = append(area.listed, sitedata.Item{key, area.items[key]})
			}
		}
		for _, item := range area.listed {
			size += len(item[0]) + len(item[1])
		}
		if size > maxStoredBytes || len(list) == maxStoredOrigins {
			break
		}
		list = append(list, sitedata.Storage{Origin: area.origin, Items: area.listed})
	}
	// What is dropped is read whole if a tab comes back to it.
	m.areas = slices.Delete(m.areas, 0, len(m.areas)-len(list))
	slices.Reverse(list)
	return list
}
