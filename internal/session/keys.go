package session

import (
	"context"
	"slices"
	"strings"

	"polder/internal/browser"
	"polder/internal/gate"
	"polder/internal/gesture"
)

func (c *call) pressKey() error {
	key, err := gesture.ParseKey(c.args.Key)
	if err != nil {
		return err
	}
	c.done("pressed %s", key)
	return c.act(func() (*step, error) {
		s, err := c.keyTarget(key)
		if err != nil {
			return nil, err
		}
		s.key = key.String()
		s.do = func(ctx context.Context) error { return s.target.Press(ctx, key) }
		if err := c.checkKey(s, key); err != nil {
			return nil, err
		}
		if err := s.presses(key); err != nil {
			return nil, err
		}
		return s, c.admitLink(s)
	})
}

// keyTarget starts a step on the marked element, or else on the focused one.
func (c *call) keyTarget(key gesture.Key) (*step, error) {
	if c.args.Mark != 0 {
		return c.enabled(c.args.Mark, key.String())
	}
	if err := c.usePage(); err != nil {
		return nil, err
	}
	s := &step{}
	err := c.onPage(func(top *browser.Document) error {
		document, node, err := gesture.Focused(c.ctx, top)
		if err != nil {
			return err
		}
		return c.inspect(s, document, node, key.String())
	})
	if err != nil {
		return nil, err
	}
	s.told = s.target.Control.Identity
	return s, nil
}

// presses declares what a key would do on the step's target.
func (s *step) presses(key gesture.Key) error {
	entry, name := s.target.Entry, key.String()
	leaves := key.Name == "Tab" || key.Name == "Escape"
	takesText := entry == gesture.Text || entry == gesture.Editor || entry == gesture.Picked
	switch {
	case entry == gesture.Select && !leaves && key.Name != "Enter":
		return unsupported(s, "is a native list, which would act on every option that a key passes").WithFix("Use select_option.")
	case s.target.Control.Role == "radio" && strings.HasPrefix(key.Name, "Arrow"):
		return unsupported(s, "is a radio button, where an arrow would choose another unseen").WithFix("Click the one that you want.")
	case name == "Enter":
		s.action.Gesture, s.passive = gate.Activate, s.followsLink()
		if entry != "" {
			s.action.Key = name
		}
	case key.Name == "Space" && !takesText:
		s.activates()
		s.passive = false
	case takesText && key.Name != "Enter":
		s.action.Gesture, s.passive = gate.Type, leaves
	default:
		s.action.Gesture, s.action.Key = gate.Shortcut, name
		holdsValue := entry != "" || slices.Contains([]string{"slider", "spinbutton", "option"}, s.target.Control.Role)
		s.passive = leaves || (key.Moves() && !holdsValue)
		if key.Name == "Enter" {
			s.also = append(s.also, gate.Action{Gesture: gate.Activate, Control: s.target.Facts, Key: key.Name})
		}
	}
	return nil
}
