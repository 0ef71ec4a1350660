package session

import (
	"context"
	"strconv"
	"strings"
	"time"

	"polder/internal/gate"
	"polder/internal/gesture"
	"polder/internal/origin"
	"polder/internal/perceive"
	"polder/internal/sensitive"
)

func (c *call) click() error {
	right, times := c.args.Button == "right", max(1, c.args.Count)
	c.done("clicked [%d]", c.args.Mark)
	return c.act(func() (*step, error) {
		s, err := c.enabled(c.args.Mark, "")
		switch {
		case err != nil:
			return nil, err
		case s.target.Entry == gesture.Select:
			return nil, unsupported(s, "is a native list, whose popup is no part of the page").WithFix("Use select_option.")
		case s.secret != sensitive.None && (right || times > 1):
			return nil, secretRefused(s, "selecting or copying its value is refused").WithFix("Click it once.")
		}
		s.needsReach = true
		s.activates()
		if times > 1 && s.action.Gesture == gate.Change {
			// The second click turns it back.
			s.also = append(s.also, gate.Action{Gesture: gate.Change, Control: s.target.Facts, Choice: strconv.FormatBool(s.action.Choice != "true")})
		}
		if err := c.admitLink(s); err != nil {
			return nil, err
		}
		s.do = func(ctx context.Context) error {
			if s.isLocked() {
				return s.target.Click(ctx, right, 1)
			}
			return s.target.Click(ctx, right, times)
		}
		return s, nil
	})
}

// activates declares a step as a click on its target, or the key that stands for one.
func (s *step) activates() {
	s.action.Gesture, s.passive = gate.Activate, s.followsLink()
	if control := s.target.Control; s.target.Entry == gesture.Toggle && !s.target.Facts.Submits {
		s.action.Gesture, s.action.Choice = gate.Change, strconv.FormatBool(control.Role == "radio" || !control.Is("checked"))
	}
}

// followsLink reports whether activating the target only loads an address.
func (s *step) followsLink() bool {
	facts := s.target.Facts
	isPlain := facts.Role == "link" && facts.Method == "" && facts.Prompt == "" && !facts.Submits
	return isPlain && s.target.Control.Link != "" && !strings.HasSuffix(s.target.Control.Link, "#")
}

// admitLink asks about a link's site under discovery, before the fence would stop the page.
func (c *call) admitLink(s *step) error {
	if site, err := origin.Parse(s.target.Control.Link); err == nil && s.passive && s.target.Document.Parent == nil && c.browser.Access(site) == origin.Ask {
		return c.admit(site)
	}
	return nil
}

func (c *call) hover() error {
	c.done("hovering over [%d]", c.args.Mark)
	return c.act(func() (*step, error) {
		s, err := c.element(c.args.Mark, "")
		if err != nil {
			return nil, err
		}
		s.passive, s.do = true, s.target.Hover
		return s, nil
	})
}

func (c *call) drag() error {
	c.done("dragged [%d] onto [%d]", c.args.Mark, c.args.ToMark)
	return c.act(func() (*step, error) {
		s, err := c.enabled(c.args.Mark, "")
		if err != nil {
			return nil, err
		}
		onto, err := c.element(c.args.ToMark, "")
		if err != nil {
			return nil, err
		}
		if err := c.checkDrag(s, onto); err != nil {
			return nil, err
		}
		if err := c.checkChangeable(onto.site); err != nil {
			return nil, err
		}
		s.needsReach = true
		s.action.Gesture, s.action.Onto = gate.Drop, &onto.target.Facts
		if role := s.target.Control.Role; c.args.Mark == c.args.ToMark || role != "draggable" && role != "row" {
			// A control may act on the press alone, and a release that is still over it makes a click.
			s.also = append(s.also, gate.Action{Gesture: gate.Activate, Control: s.target.Facts})
		}
		s.do = func(ctx context.Context) error {
			onto.target.Strict = s.isLocked()
			return s.target.Drag(ctx, onto.target)
		}
		return s, nil
	})
}

func (c *call) scroll() error {
	a := c.args
	how := gesture.Scrolling{DX: a.DX, DY: a.DY, To: a.To}
	if how == (gesture.Scrolling{}) && a.Mark == 0 {
		return invalid("scroll needs dy, dx, to or mark").WithFix("To go down a screen, give dy 600.")
	}
	s := &step{}
	if a.Mark != 0 {
		var err error
		if s, err = c.element(a.Mark, ""); err != nil {
			return err
		}
	} else if err := c.usePage(); err != nil {
		return err
	}
	document, err := c.page()
	if err != nil {
		return err
	}
	if s.target != nil {
		document, how.Node = s.target.Document, s.target.Control.Node
	}
	// Scrolling is reading: it passes no gate and withdraws no question.
	since := time.Now()
	document.Post("beginGesture")
	scrolled, err := gesture.Scroll(c.ctx, document, how)
	if err != nil {
		return c.explainGesture(s, err)
	}
	c.done("scrolled")
	c.locate(perceive.Extent(scrolled.Extent))
	switch isDown := a.To == "bottom" || a.DY > 0; {
	case isDown && scrolled.Extent.Below == 0:
		c.done("scrolled to the end")
	case !isDown && (a.To == "top" || a.DY < 0) && scrolled.Extent.Above == 0:
		c.done("scrolled to the top")
	}
	if !scrolled.Moved && how != (gesture.Scrolling{Node: how.Node}) {
		c.notify("nothing moved: it goes no further that way")
	}
	c.expectsNoChange = true
	c.report(c.tab.Settle(c.ctx, since, document), true)
	return nil
}
