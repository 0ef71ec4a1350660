package session

import (
	"fmt"
	"slices"
	"strings"

	"polder/internal/browser"
	"polder/internal/perceive"
	"polder/internal/view"
)

// sight is the view of a tab as the model last got it. Actions report how the view differs from it.
type sight struct {
	document       int64
	address, title string
	lines          []view.Line
	above          int
}

func (t *tab) remember(reading *perceive.Reading, lines []view.Line) {
	t.seen = sight{document: reading.Document.Serial, address: reading.Address, title: reading.Title, lines: lines, above: reading.Extent.Above}
}

// show puts as many lines into the reply as fit, and keeps the rest behind a cursor.
func (c *call) show(reading *perceive.Reading, lines []view.Line) {
	c.describeReading(reading)
	c.showFrom(&paging{tab: c.tab.ID, document: reading.Document.Serial, lines: lines}, 0)
}

func (c *call) describeReading(reading *perceive.Reading) {
	server := &c.reply.Server
	server.Counters.RedactedFields, server.Counters.FramesMasked = reading.RedactedFields, reading.FramesMasked
	if reading.Document.Parent == nil {
		server.Origin = reading.Document.Origin.String()
	}
	if c.entry.Address == "" {
		c.entry.Address = reading.Address
	}
	if reading.Cut {
		c.notify("the page is too large or too deeply nested to be read whole: part of it is missing")
	}
}

// showView gives the whole view, under a new snapshot id.
func (c *call) showView(reading *perceive.Reading) {
	lines := reading.View()
	c.introduce(reading)
	c.tab.remember(reading, lines)
	c.show(reading, lines)
}

// introduce starts a snapshot, and says which page it is of.
func (c *call) introduce(reading *perceive.Reading) {
	c.tab.snapshot = c.serials.nextSnapshot()
	c.reply.Server.SnapshotID = c.tab.snapshot
	c.reply.Page.URL, c.reply.Page.Title = reading.Address, reading.Title
	c.locate(reading.Extent)
}

// locate says how much lies outside the view, unless the call has said so of a pane.
func (c *call) locate(extent perceive.Extent) {
	var parts []string
	for i, pixels := range []int{extent.Above, extent.Below, extent.Beside} {
		if pixels > 0 {
			parts = append(parts, fmt.Sprintf("%d px %s", pixels, []string{"above", "below", "beside"}[i]))
		}
	}
	if c.reply.Server.Position == "" {
		c.reply.Server.Position = strings.Join(parts, ", ")
	}
}

// changes returns the lines that tell how the view differs from the last one
// given, which it then replaces.
func (c *call) changes(reading *perceive.Reading) (lines []view.Line, changed bool) {
	before, now := c.tab.seen, reading.View()
	c.tab.remember(reading, now)
	if before.document != reading.Document.Serial {
		c.introduce(reading)
		return now, true
	}
	moved := before.address != reading.Address || before.title != reading.Title
	if moved {
		c.reply.Page.URL, c.reply.Page.Title = reading.Address, reading.Title
	}
	change := view.Diff(before.lines, now)
	if change.Sweeping {
		c.locate(reading.Extent)
		c.notify("the view is now:")
		return now, true
	}
	if before.above != reading.Extent.Above || c.request.Tool == "scroll" {
		c.locate(reading.Extent)
		change = change.AfterScroll()
	}
	if change.Unlisted > 0 {
		gone := view.Part{Text: fmt.Sprintf("and %s", count(change.Unlisted, "more line", "more lines"))}
		change.Lines = append(change.Lines, view.Line{Sign: "-", Parts: []view.Part{gone}})
	}
	return change.Lines, moved || !change.IsEmpty()
}

// including adds to a list of changes the wanted lines that it does not show yet.
func including(changes, wanted []view.Line) []view.Line {
	for _, line := range wanted {
		if !slices.ContainsFunc(changes, func(shown view.Line) bool { return shown.Sign != "-" && shown.Words() == line.Words() }) {
			changes = append(changes, line)
		}
	}
	return changes
}

// report tells what a gesture led to. The gesture was made, so nothing here refuses the call.
func (c *call) report(after browser.Aftermath, succeeded bool) {
	c.reply.Server.Standing = string(after.Standing)
	c.tab.unsettled = after.Standing != browser.Settled
	state := c.tab.State()
	popup := c.newPopup()
	noticed := c.reportNotices()
	if state.Closed || state.Dialog != nil || c.tab.Fetching() || (state.Origin.IsZero() && noticed) {
		return
	}
	if state.ChoosingFile {
		c.notify("the page asks for a file: call attach_file on that mark")
	}
	reading, err := c.read(perceive.Request{})
	if err != nil {
		c.notifyOf(err)
		if c.entry.Category != "" && !c.browser.Access(state.Origin).Readable() {
			c.notify("if that is a bank's or a provider's check, call hand_over so that the operator can finish it")
		}
		return
	}
	if state.Status >= 400 && reading.Document.Serial != c.tab.seen.document {
		c.notify("the site answered with HTTP status %d", state.Status)
	}
	before := c.tab.seen
	lines, changed := c.changes(reading)
	if before.document == reading.Document.Serial && before.above != reading.Extent.Above && !after.Mutated && c.actedIn != nil {
		// What scrolled into view is not what the gesture was for.
		c.tab.unsettled = true
	}
	lines = including(lines, c.rejectedFields(after, reading))
	if !changed && !noticed && !state.ChoosingFile && len(after.Invalid) == 0 && succeeded && !c.expectsNoChange {
		c.tab.unsettled = true
		if after.Mutated {
			c.notify("no change in view yet, though the page changed elsewhere")
		} else {
			c.notify("no change yet")
		}
	}
	// A page often answers typing after a pause.
	c.tab.unsettled = c.tab.unsettled || (c.expectsNoChange && c.actedIn != nil)
	c.show(reading, lines)
	if len(lines) == 0 && popup != nil {
		c.showPopup(popup)
	}
}

// newPopup returns a tab that the call's own has opened since the last result, or nil.
func (c *call) newPopup() *browser.Tab {
	for _, open := range c.browser.Tabs() {
		if open.Opener == c.tab.Tab && c.tabs[open.ID] == nil {
			return open
		}
	}
	return nil
}

// showPopup spares the call that would look at a new tab. The opener stays the call's tab.
func (c *call) showPopup(popup *browser.Tab) {
	opener, server := c.tab, c.reply.Server
	defer func() { c.tab = opener }()
	if c.tab = c.track(popup); popup.Fetching() || popup.State().HandedOver {
		return
	}
	defer popup.Release()
	reading, err := c.read(perceive.Request{})
	if err != nil {
		return
	}
	c.notify("this is the view of %s:", popup.ID)
	c.showView(reading)
	c.reply.Server.Origin, c.reply.Server.SnapshotID, c.reply.Server.Position = server.Origin, server.SnapshotID, server.Position
}

// rejectedFields returns the lines of the fields for which the browser would not send a form.
func (c *call) rejectedFields(after browser.Aftermath, reading *perceive.Reading) []view.Line {
	if len(after.Invalid) == 0 || c.actedIn == nil {
		return nil
	}
	var refs []view.Ref
	for _, node := range after.Invalid {
		refs = append(refs, view.Ref{Document: c.actedIn.Serial, Node: node})
	}
	c.notify("the form was NOT sent: validation rejects %s", count(len(refs), "field", "fields"))
	if inView := view.WithControls(reading.View(), refs); len(inView) >= len(refs) {
		return inView
	}
	if whole, err := c.read(perceive.Request{Page: true}); err == nil {
		reading = whole
	}
	return view.WithControls(reading.View(), refs)
}

// lateChanges returns what the last action brought about after its own result.
func (c *call) lateChanges() []view.Line {
	if !c.tab.unsettled {
		return nil
	}
	c.tab.unsettled = false
	reading, err := c.read(perceive.Request{})
	if err != nil {
		return nil
	}
	lines, changed := c.changes(reading)
	if changed {
		c.notify("the page has changed since the last result")
	}
	return lines
}
