package session

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"polder/internal/browser"
	"polder/internal/perceive"
	"polder/internal/refusal"
	"polder/internal/view"
)

const (
	defaultWait = 10 * time.Second
	// A wait looks again at each change of the page, no sooner than lookGap
	// after the last look, and after changeCapMS in any case: frames change unseen.
	lookGap     = 50 * time.Millisecond
	changeCapMS = 400
	timeToLook  = 2 * time.Second
)

func (c *call) wait() error {
	if c.args.For != "load" && c.args.Value == "" && (c.args.For != "element" || c.args.Role == "") {
		return invalid("waiting for %s needs a value", c.args.For).WithFix("Give the text, or the element's name or role.")
	}
	if err := c.usePage(); err != nil {
		return err
	}
	began, limit := time.Now(), defaultWait
	if c.args.TimeoutS > 0 {
		limit = time.Duration(c.args.TimeoutS * float64(time.Second))
	}
	waiting, cancel := context.WithTimeout(c.ctx, min(limit, time.Until(c.deadline)-timeToLook))
	defer cancel()
	found, err := c.awaitCondition(waiting)
	if errors.Is(err, context.DeadlineExceeded) {
		err = refusal.New(refusal.WaitTimeout, "it had not happened after %.1f s", time.Since(began).Seconds()).WithFix("Call observe to see how the page stands.")
		if c.tab.Fetching() {
			return err
		}
	} else if err != nil {
		return err
	}
	reading, unread := c.read(perceive.Request{})
	if unread != nil {
		return errors.Join(err, unread)
	}
	c.done("waited %.1f s", time.Since(began).Seconds())
	c.tab.unsettled = false
	lines, _ := c.changes(reading)
	lines = including(lines, found)
	c.show(reading, lines)
	return err
}

// awaitCondition returns the first lines that meet the call's condition.
func (c *call) awaitCondition(waiting context.Context) ([]view.Line, error) {
	const mostShown = 10
	if c.args.For == "load" {
		return nil, c.tab.AwaitLoad(waiting)
	}
	for {
		if err := c.tab.AwaitArrival(waiting); err != nil {
			return nil, err
		}
		reading, found, err := c.lookFor()
		if err != nil {
			return nil, err
		}
		if (len(found) > 0) != (c.args.For == "text_gone") {
			return found[:min(len(found), mostShown)], nil
		}
		gap := time.After(lookGap)
		err = reading.Document.CallUnlessLeaving(waiting, nil, "awaitChange", changeCapMS)
		select {
		case <-gap:
		case <-waiting.Done():
		}
		if waiting.Err() != nil {
			return nil, waiting.Err()
		}
		if err != nil && !errors.Is(err, browser.ErrGone) {
			return nil, err
		}
		c.tab.Release()
	}
}

func (c *call) lookFor() (*perceive.Reading, []view.Line, error) {
	reading, lines, _, err := c.search(c.args.Value)
	if c.args.For != "element" {
		return reading, lines, err
	}
	name := strings.ToLower(strings.TrimSpace(c.args.Value))
	return reading, slices.DeleteFunc(lines, func(line view.Line) bool {
		if c.args.Role == "heading" || c.args.Role == "status" || c.args.Role == "alert" {
			return line.Kind != view.Heading && line.Kind != view.Status || (line.Kind == view.Heading) != (c.args.Role == "heading")
		}
		if c.args.Role == "dialog" {
			return line.Layer == ""
		}
		return !slices.ContainsFunc(line.Controls(), func(control *view.Control) bool {
			return (c.args.Role == "" || control.Role == c.args.Role) && strings.Contains(strings.ToLower(control.Name), name)
		})
	}), err
}
