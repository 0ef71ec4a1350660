package session

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"polder/internal/browser"
	"polder/internal/perceive"
	"polder/internal/refusal"
	"polder/internal/view"
)

const (
	// maxPagings is how many cut results can be continued at a time.
	maxPagings = 4
	// instalmentTime is what a call keeps in hand before it reads one more instalment.
	instalmentTime = 20 * time.Second
)

// paging is a result that did not fit. Each part of the page is read once, so that
// no line is lost or repeated between its pages, whatever the page does meanwhile.
type paging struct {
	serial   int
	tab      string
	document int64
	lines    []view.Line
	// isText is true for Markdown, which has no marks.
	isText bool
	// next asks for the next instalment of a long page. Its From is zero after the last.
	next   perceive.Request
	region string
	// passed counts the lines of earlier instalments, and last is the page's line that ended them.
	passed int
	last   view.Line
}

// take replaces the lines with those of the next instalment.
func (p *paging) take(reading *perceive.Reading) {
	p.passed += len(p.lines)
	p.document, p.next.From = reading.Document.Serial, reading.Rest
	switch {
	case p.isText:
		p.lines = view.Markdown(p.last, view.LayersFirst(reading.Lines))
	case p.region != "":
		p.lines = view.InRegion(reading.View(), p.region)
	default:
		p.lines = reading.View()
	}
	if n := len(reading.Lines); n > 0 {
		p.last = reading.Lines[n-1]
	}
}

// readOn takes instalments until one has something to show, or the call's time runs short.
func (c *call) readOn(p *paging) error {
	for {
		document := c.tab.Document(p.document)
		if _, err := c.page(); err != nil {
			return err
		}
		if document == nil {
			return lostPlace()
		}
		reading, err := c.readDocument(document, p.next)
		if errors.Is(err, browser.ErrGone) {
			return lostPlace()
		} else if err != nil {
			return err
		}
		p.take(reading)
		c.describeReading(reading)
		if len(p.lines) > 0 || p.next.From == 0 || time.Until(c.deadline) < instalmentTime {
			return nil
		}
	}
}

func lostPlace() error {
	return refusal.New(refusal.SnapshotStale, "the page has replaced the place where this long reading stood").
		WithFix("Make the call again without a cursor, or use find.")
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
	if next == len(p.lines) && p.next.From == 0 {
		return
	}
	if p.serial == 0 {
		c.serials.paging++
		p.serial = c.serials.paging
		c.pagings = append(c.pagings, p)
		c.pagings = slices.Delete(c.pagings, 0, max(0, len(c.pagings)-maxPagings))
	}
	server := &c.reply.Server
	server.NextCursor = fmt.Sprintf("c%d.%d", p.serial, p.passed+next)
	server.Counters.TreeTruncated = true
	server.Counters.MarksTruncated = (p.next.From != 0 && !p.isText) ||
		slices.ContainsFunc(p.lines[next:], func(line view.Line) bool { return len(line.Controls()) > 0 })
}

// isFull reports whether the result was cut. Adding much to it would push out
// lines that its cursor has passed, so that is left to the next call.
func (c *call) isFull() bool { return c.reply.Server.NextCursor != "" }

// resume continues the result that the call's cursor points into.
func (c *call) resume() error {
	var serial, from int
	if _, err := fmt.Sscanf(c.args.Cursor, "c%d.%d", &serial, &from); err != nil || from < 0 {
		return invalid("that is no cursor").WithFix("Pass the cursor exactly as the last result gave it.")
	}
	c.forgetGone()
	i := slices.IndexFunc(c.pagings, func(p *paging) bool { return p.serial == serial })
	if i < 0 || !c.pagings[i].reaches(from) {
		return refusal.New(refusal.SnapshotStale, "that cursor belongs to a result that is no longer kept").WithFix("Make the call again without a cursor.")
	}
	p := c.pagings[i]
	if err := c.useTab(p.tab); err != nil {
		return err
	}
	if from == p.passed+len(p.lines) {
		if err := c.readOn(p); err != nil {
			return err
		}
	}
	c.done("continued")
	c.describeDialog() // before the lines take the room
	c.showFrom(p, from-p.passed)
	return nil
}

// reaches reports whether a line is kept, or is the next to be read.
func (p *paging) reaches(line int) bool {
	end := p.passed + len(p.lines)
	return line >= p.passed && (line < end || (line == end && p.next.From != 0))
}
