package session

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"polder/internal/browser"
	"polder/internal/gate"
	"polder/internal/origin"
	"polder/internal/view"
)

// maxRememberedLinks bounds the links that are kept from pages that have gone.
const maxRememberedLinks = 5000

// linkMemory keeps the links that the model was shown, so that going straight
// to the address of "Delete" is judged as a click on it.
type linkMemory struct {
	recent, older map[string][]knownLink
	count         int
}

type knownLink struct {
	address, name, text string
	// locked is set once the gate has judged a gesture that loads the address.
	locked gate.Category
}

// linkKey is the same for the spellings of an address that a site is likely to take for one.
type linkKey struct {
	// place is what the site is asked for, and route a fragment that its scripts follow.
	place, route string
	query        url.Values
}

func keyOf(address string) linkKey {
	site, _ := origin.Parse(address)
	at, isWeb := origin.PlaceOf(address)
	if !isWeb {
		return linkKey{place: address}
	}
	query, _ := url.ParseQuery(at.Query) // it returns the parameters that it can read
	place := site.String() + strings.TrimSuffix(path.Clean(at.Path), "/")
	return linkKey{strings.ToLower(place), strings.ToLower(at.Route()), query}
}

// standsFor reports whether loading an address does what a link does: a route or more parameters rarely undo any.
func standsFor(address, link string) bool {
	loaded, linked := keyOf(address), keyOf(link)
	for name, values := range linked.query {
		if !slices.Contains(loaded.query[name], values[0]) {
			return false
		}
	}
	return loaded.place == linked.place && (linked.route == "" || linked.route == loaded.route)
}

// canAct is false for a link whose address is only a place: its own page, the
// home page, or a section of a page. A script does whatever else it does.
func canAct(link, page string) bool {
	at, isWeb := origin.PlaceOf(link)
	switch {
	case !isWeb || link == page || strings.HasSuffix(link, "#"):
		return false
	case at.Route() != "":
		return true
	case withoutFragment(link) == withoutFragment(page):
		return false
	}
	return at.Query != "" || strings.ContainsAny(at.Path, "0123456789") || at.Fragment == "" && len(at.Path) > 1
}

func (m *linkMemory) keep(link knownLink) {
	if m.recent == nil || m.count >= maxRememberedLinks {
		m.older, m.recent, m.count = m.recent, map[string][]knownLink{}, 0
	}
	if place := keyOf(link.address).place; !slices.Contains(m.recent[place], link) {
		m.recent[place] = append(m.recent[place], link)
		m.count++
	}
}

func (m *linkMemory) recall(address string) (actions []gate.Action) {
	place := keyOf(address).place
	for _, link := range slices.Concat(m.recent[place], m.older[place]) {
		if !standsFor(address, link.address) {
			continue
		}
		control := gate.Control{Role: "link", Name: link.name, Text: link.text, Link: address}
		// A link without words is named for its icon, in brackets.
		if strings.HasPrefix(link.name, "(") && !strings.Contains(link.name, " ") {
			control.Name, control.Icons = "", []string{link.name}
		}
		actions = append(actions, gate.Action{Gesture: gate.Navigate, Control: control, Earlier: link.locked})
	}
	return actions
}

func (c *call) rememberLinks(lines []view.Line) {
	page := c.tab.State().Address
	for _, line := range lines {
		for _, control := range line.Controls() {
			if canAct(control.Link, page) {
				c.links.keep(knownLink{address: control.Link, name: control.Name, text: control.Shows})
			}
		}
	}
}

// rememberLock keeps the verdict on a link, which the page around it may have decided.
func (c *call) rememberLock(s *step) {
	if link := s.action.Control; s.action.Gesture == gate.Activate && isLoaded(link) {
		c.links.keep(knownLink{address: link.Link, name: link.Name, text: link.Text, locked: s.verdict.Category})
	}
}

// rememberLanding keeps where a locked form that is sent by GET has led: a reload would send it again.
func (c *call) rememberLanding(s *step) {
	control := s.action.Control
	if !s.isLocked() || s.target == nil || !control.Submits || control.Form == nil || control.Form.Method != "get" || c.tab.Document(s.document().Serial) != nil {
		return
	}
	action, _, _ := strings.Cut(control.Form.Action, "?")
	if landing := c.tab.State().Address; standsFor(landing, action) && canAct(landing, control.Page) {
		c.links.keep(knownLink{address: landing, name: control.Name, text: control.Text, locked: s.verdict.Category})
	}
}

// isLoaded reports whether a control does its work by having its address loaded.
func isLoaded(link gate.Control) bool {
	return (link.Method == "" || link.Method == "get") && canAct(link.Link, link.Page)
}

// judgeAsLink has an address judged as each link that is known to lead there, and as itself.
func (c *call) judgeAsLink(s *step, address string) {
	s.action = gate.Action{Gesture: gate.Navigate, Control: gate.Control{Link: address}}
	for _, action := range slices.Concat(c.linksOnPage(address), c.links.recall(address)) {
		if gate.Judge(action).Category != gate.Unlocked {
			s.action = action
			return
		}
	}
}

func (c *call) linksOnPage(address string) (actions []gate.Action) {
	t := c.tab
	if t == nil {
		t = c.findTab("")
	}
	if t == nil || t.Fetching() || t.State().HandedOver {
		return nil
	}
	document := t.Document(t.seen.document)
	if document == nil || !c.browser.Access(document.Origin).Readable() {
		return nil
	}
	var links []gate.Control
	// A frozen page must not keep the tab from leaving it, and its links are remembered.
	_ = document.Call(browser.WithPatience(c.ctx, timeToLook), &links, "linksTo", address)
	for _, link := range links {
		if isLoaded(link) {
			actions = append(actions, gate.Action{Gesture: gate.Navigate, Control: link})
		}
	}
	return actions
}
