package session

import (
	"fmt"
	"slices"
	"strings"

	"polder/internal/refusal"
	"polder/internal/view"
)

// maxPagings is how many cut results can be continued at a time.
const maxPagings = 4

// paging is a result that did not fit. It is read once, so that no line is
// lost or repeated between its pages, whatever the page does meanwhile.
type paging struct {
	serial   int
	tab      string
	document int64
	lines    []view.Line
	// isText is true for Markdown, which has no marks.
	isText bool
}

// showFrom fills the reply from one line on.
func (c *call) showFrom(p *paging, from int) {
	page := &c.reply.Page
	budget := c.exit.Budget(&c.reply)
	sheet := view.Fit(p.lines[from:], budget, &c.marks, p.tab)
	if p.isText {
		page.Text = strings.Join(sheet.Tree, "\n")
	} else {
		page.Tree, page.Elements = append(page.Tree, sheet.Tree...), append(page.Elements, sheet.Elements...)
	}
	next := from + sheet.Used
	c.rememberLinks(p.lines[from:next])
	if next == len(p.lines) {
		return
	}
	if p.serial == 0 {
		c.serials.paging++
		p.serial = c.serials.paging
		c.pagings = append(c.pagings, p)
		c.pagings = slices.Delete(c.pagings, 0, max(0, len(c.pagings)-maxPagings))
	}
	server := &c.reply.Server
	server.NextCursor = fmt.Sprintf("c%d.%d", p.serial, next)
	server.Counters.TreeTruncated = true
	server.Counters.MarksTruncated = slices.ContainsFunc(p.lines[next:], func(line view.Line) bool { return len(line.Controls()) > 0 })
}

// resume continues the result that the call's cursor points into.
func (c *call) resume() error {
	var serial, from int
	if _, err := fmt.Sscanf(c.args.Cursor, "c%d.%d", &serial, &from); err != nil || from < 0 {
		return invalid("that is no cursor").WithFix("Pass the cursor exactly as the last result gave it.")
	}
	c.forgetGone()
	i := slices.IndexFunc(c.pagings, func(p *paging) bool { return p.serial == serial })
	if i < 0 || from >= len(c.pagings[i].lines) {
		return refusal.New(refusal.SnapshotStale, "that cursor belongs to a result that is no longer kept").WithFix("Make the call again without a cursor.")
	}
	p := c.pagings[i]
	if err := c.useTab(p.tab); err != nil {
		return err
	}
	c.done("continued")
	c.showFrom(p, from)
	return nil
}
