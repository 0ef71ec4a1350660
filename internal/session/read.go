package session

import (
	"context"
	"errors"
	"time"

	"polder/internal/browser"
	"polder/internal/capture"
	"polder/internal/origin"
	"polder/internal/perceive"
	"polder/internal/refusal"
)

const (
	// readAttempts bounds the tries at a page that keeps being replaced.
	readAttempts    = 4
	arrivalPatience = 10 * time.Second
)

// documentPicture is a masked capture of one document.
type documentPicture struct {
	document int64
	png      []byte
}

// awaitPage waits until the call's tab can answer.
func (c *call) awaitPage() error {
	ctx, cancel := context.WithTimeout(c.ctx, arrivalPatience)
	defer cancel()
	err := c.tab.AwaitArrival(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return refusal.New(refusal.TabUnresponsive, "tab %s is still waiting for its site to answer", c.tab.ID).
			WithFix("Call wait for load, or navigate elsewhere.")
	}
	if err != nil {
		return err
	}
	return c.tab.Obstacle()
}

// usePage is useTab for a call that reads the page, with the questions that reading may take.
func (c *call) usePage() error {
	if err := c.useTab(c.args.TabID); err != nil {
		return err
	}
	if site := c.tab.State().Origin; c.browser.Access(site) == origin.Ask {
		if err := c.admit(site); err != nil {
			return err
		}
	}
	if c.tab.Document(c.tab.counted) == nil {
		return c.allowPage()
	}
	return nil
}

// page returns the tab's top document, if the model may read it.
func (c *call) page() (*browser.Document, error) {
	if err := c.awaitPage(); err != nil {
		return nil, err
	}
	state := c.tab.State()
	if state.Origin.IsZero() && state.Failure != "" {
		return nil, loadFailed(state.Failure)
	}
	if !state.Origin.IsZero() {
		if err := c.checkReadable(state.Origin); err != nil {
			return nil, err
		}
	}
	document, err := c.tab.Main(c.ctx)
	if err != nil {
		return nil, err
	}
	if document.Origin.IsZero() {
		return nil, refusal.New(refusal.NavigationFailed, "tab %s shows no site's page", c.tab.ID).WithFix("Give it an address with navigate.")
	}
	if err := c.checkReadable(document.Origin); err != nil {
		return nil, err
	}
	if c.tab.counted != document.Serial {
		if c.usage.pages.left(c.profile.Limits.MaxPagesPerSession) == 0 {
			return nil, refusal.New(refusal.LimitReached, "this session has read its %d pages, so the new one was not read", c.usage.pages.used).
				WithFix("Calling observe asks the operator for more.")
		}
		c.tab.counted = document.Serial
		c.usage.pages.used++
	}
	return document, c.restoreVeil(document)
}

// onPage runs work on the top document, and again on its successor if it is replaced meanwhile.
func (c *call) onPage(work func(*browser.Document) error) (err error) {
	for range readAttempts {
		var document *browser.Document
		if document, err = c.page(); err == nil {
			err = work(document)
		}
		if !errors.Is(err, browser.ErrGone) {
			return err
		}
	}
	return refusal.New(refusal.TabUnresponsive, "the page in tab %s keeps being replaced", c.tab.ID).WithFix("Call wait for load, then try again.")
}

// read and readWithPicture are the only ways in which a page's content enters a call.
func (c *call) read(request perceive.Request) (reading *perceive.Reading, err error) {
	err = c.onPage(func(document *browser.Document) error {
		reading, err = c.readDocument(document, request)
		return err
	})
	return reading, err
}

func (c *call) readDocument(document *browser.Document, request perceive.Request) (*perceive.Reading, error) {
	reading, err := c.reader.Read(c.ctx, document, request)
	if err != nil {
		return nil, err
	}
	c.applyVeil(reading)
	return reading, nil
}

// readWithPicture returns a nil picture if none can be given safely.
func (c *call) readWithPicture() (reading *perceive.Reading, picture *capture.Picture, err error) {
	err = c.onPage(func(document *browser.Document) error {
		if c.tab.veil.drawn {
			reading, err = c.readDocument(document, perceive.Request{})
		} else {
			reading, picture, err = c.reader.Picture(c.ctx, document)
		}
		return err
	})
	return reading, picture, err
}

func loadFailed(failure string) error {
	return refusal.New(refusal.NavigationFailed, "the page could not be loaded (%.60s)", failure).WithFix("Check the address, or try again later.")
}
