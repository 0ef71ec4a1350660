package session

import (
	"errors"
	"slices"
	"strings"

	"polder/internal/browser"
	"polder/internal/capture"
	"polder/internal/perceive"
	"polder/internal/view"
)

func (c *call) observe() error {
	if c.args.Cursor != "" {
		return c.resume()
	}
	region := view.RegionName(c.args.Region)
	if c.args.Region != "" && region == "" {
		return invalid("there is no such region").WithFix("Use one of %s.", strings.Join(view.RegionNames(), ", "))
	}
	if err := c.usePage(); err != nil {
		return err
	}
	wantsImage := c.args.Image == nil || *c.args.Image
	var (
		reading *perceive.Reading
		picture *capture.Picture
		err     error
	)
	if wantsImage {
		reading, picture, err = c.readWithPicture()
	} else {
		reading, err = c.read(perceive.Request{})
	}
	if err != nil {
		return err
	}
	c.done("observed")
	if c.tab.unsettled && c.tab.seen.differsFrom(reading) {
		c.notify("the page has changed since the last result")
	}
	c.tab.unsettled = false
	if c.tab.State().Loading {
		c.reply.Server.Standing = string(browser.Loading)
	}
	if wantsImage {
		c.describeCapture(picture)
	}
	if c.args.Scope == "page" || region != "" || c.args.Contains != "" {
		if err := c.showPage(reading, region); err != nil {
			return err
		}
	} else {
		c.showView(reading)
	}
	if picture == nil {
		return nil
	}
	picture.Mark(c.reply.Page.Elements)
	c.reply.Image, err = picture.PNG()
	c.tab.picture = documentPicture{reading.Document.Serial, c.reply.Image}
	return err
}

func (s sight) differsFrom(reading *perceive.Reading) bool {
	return s.document != reading.Document.Serial || !view.Diff(s.lines, reading.View()).IsEmpty()
}

func (c *call) describeCapture(picture *capture.Picture) {
	c.reply.Server.Capture = "ok"
	if picture != nil {
		return
	}
	c.reply.Server.Capture = "unavailable"
	if !c.tab.veil.drawn {
		c.notify("no image: a mask might have missed, as the page kept moving or a validation message could show a secret; or it drew nothing")
	}
}

// showPage gives all of the page, or the part that was asked for. inView has the boxes for the image.
func (c *call) showPage(inView *perceive.Reading, region string) error {
	c.awaitWholePage()
	request := perceive.Request{Page: true, Word: longestWord(c.args.Contains), Instalments: c.args.Contains == ""}
	reading, err := c.read(request)
	if err != nil {
		return err
	}
	p := &paging{tab: c.tab.ID, next: request, region: region}
	p.take(reading)
	if len(p.lines) == 0 && p.next.From != 0 {
		if err := c.readOn(p); err != nil {
			return err
		}
	}
	if c.args.Contains != "" {
		p.lines, _ = view.Containing(p.lines, c.args.Contains)
	}
	boxes := map[view.Ref]*view.Box{}
	for _, line := range inView.Lines {
		for _, control := range line.Controls() {
			boxes[control.Ref] = control.Box
		}
	}
	for _, line := range p.lines {
		for _, control := range line.Controls() {
			control.Box = boxes[control.Ref]
		}
	}
	if len(p.lines) == 0 && p.next.From == 0 {
		c.notify("nothing on the page matches")
	}
	c.tab.remember(inView, inView.View())
	c.introduce(reading)
	c.describeReading(reading)
	c.showFrom(p, 0)
	return nil
}

// awaitWholePage keeps "no match" from meaning "not there yet" without saying so.
func (c *call) awaitWholePage() {
	if !c.tab.AwaitWhole(c.ctx) {
		c.notify("the page is still arriving: its end is missing here")
	}
}

// longestWord lets the page scripts pass over rows that cannot match.
func longestWord(text string) string {
	return slices.MaxFunc(append(strings.Fields(text), ""), func(a, b string) int { return len(a) - len(b) })
}

// search returns each whole row or item of the page that says the text.
func (c *call) search(text string) (reading *perceive.Reading, lines []view.Line, matches int, err error) {
	if reading, err = c.read(perceive.Request{Page: true, Word: longestWord(text), AllOptions: true, Sought: text}); err != nil {
		return nil, nil, 0, err
	}
	lines, matches = view.Containing(reading.View(), text)
	return reading, lines, matches, nil
}

func (c *call) find() error {
	if c.args.Cursor != "" {
		return c.resume()
	}
	if strings.TrimSpace(*c.args.Text) == "" {
		return invalid("text is empty").WithFix("Give the words to look for.")
	}
	if err := c.usePage(); err != nil {
		return err
	}
	c.awaitWholePage()
	late := c.lateChanges()
	reading, lines, matches, err := c.search(*c.args.Text)
	if err != nil {
		return err
	}
	c.done("%s", count(matches, "match", "matches"))
	c.showLate(late)
	c.show(reading, lines)
	return nil
}

// showLate puts a few late changes before a result that is about something else.
func (c *call) showLate(lines []view.Line) {
	budget := c.exit.Budget(&c.reply)
	budget.Bytes /= 4
	sheet := view.Fit(lines, budget, &c.marks, c.tab.ID)
	c.reply.Page.Tree, c.reply.Page.Elements = sheet.Tree, sheet.Elements
	if sheet.Used > 0 {
		c.reply.Page.Tree = append(c.reply.Page.Tree, "(end of the changes)")
	}
}

func (c *call) readText() error {
	if c.args.Cursor != "" {
		return c.resume()
	}
	p := &paging{isText: true, next: perceive.Request{Page: true, Instalments: true}}
	reading, err := c.readForText(&p.next)
	if err != nil {
		return err
	}
	c.done("read")
	c.showLate(c.lateChanges())
	c.describeReading(reading)
	p.tab = c.tab.ID
	p.take(reading)
	c.showFrom(p, 0)
	return nil
}

// readForText reads the page, or narrows the request to the call's mark.
func (c *call) readForText(request *perceive.Request) (*perceive.Reading, error) {
	if c.args.Mark == 0 {
		if err := c.usePage(); err != nil {
			return nil, err
		}
		c.awaitWholePage()
		reading, err := c.read(*request)
		if err == nil {
			c.reply.Page.URL, c.reply.Page.Title = reading.Address, reading.Title
		}
		return reading, err
	}
	s, err := c.element(c.args.Mark, "")
	if err != nil {
		return nil, err
	}
	// An instalment could outlast its frame's admission, so a mark is read at once.
	*request = perceive.Request{Page: true, Root: s.target.Control.Node}
	reading, err := c.readDocument(s.target.Document, *request)
	if errors.Is(err, browser.ErrGone) {
		return nil, stale(s.name(), "is no longer on the page")
	}
	return reading, err
}
