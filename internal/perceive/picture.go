package perceive

import (
	"context"
	"errors"
	"slices"
	"sync"

	"polder/internal/browser"
	"polder/internal/capture"
	"polder/internal/refusal"
	"polder/internal/view"
)

const captureAttempts = 3

// Picture reads the view and captures it, masked. The picture is nil if the page
// kept moving so that a mask might have missed, or drew nothing.
func (r *Reader) Picture(ctx context.Context, document *browser.Document) (*Reading, *capture.Picture, error) {
	var reading *Reading
	for range captureAttempts {
		var err error
		if reading, err = r.Read(ctx, document, Request{Geometry: true}); err != nil {
			return nil, nil, err
		}
		shot, failed := document.Tab.Screenshot(ctx)
		if obstacle := document.Tab.Obstacle(); obstacle != nil {
			return nil, nil, obstacle
		}
		// Decoding takes about as long as asking the page whether the masks held.
		var (
			picture   *capture.Picture
			undecoded error
			decoding  sync.WaitGroup
		)
		decoding.Go(func() { picture, undecoded = capture.Mask(shot, reading.scale, reading.masks) })
		held, err := r.masksHeld(ctx, reading)
		decoding.Wait()
		switch {
		case err != nil:
			return nil, nil, err
		case reading.unmaskable, refusal.Is(failed, refusal.TabUnresponsive):
			return reading, nil, nil
		case held && failed == nil:
			return reading, picture, undecoded
		}
	}
	return reading, nil, nil
}

// masksHeld reports whether the masks of a reading were right for all the time since.
func (r *Reader) masksHeld(ctx context.Context, reading *Reading) (bool, error) {
	held, changed, err := endWatches(ctx, reading)
	if err != nil || !held || !changed {
		return held, err
	}
	again, err := r.Read(ctx, reading.Document, Request{Geometry: true})
	if err != nil {
		return false, err
	}
	if _, _, err := endWatches(ctx, again); err != nil {
		return false, err
	}
	return !again.unmaskable && again.scale == reading.scale && slices.Equal(again.masks, reading.masks), nil
}

func endWatches(ctx context.Context, reading *Reading) (held, changed bool, err error) {
	held = true
	for _, document := range reading.watched {
		var watch struct {
			Moved   []int
			Changed bool
		}
		err := document.Call(ctx, &watch, "endWatch")
		if err != nil && (document == reading.Document || !errors.Is(err, browser.ErrGone)) {
			return false, false, err
		}
		held = held && err == nil
		changed = changed || watch.Changed || len(watch.Moved) > 0
		for _, node := range watch.Moved {
			held = held && reading.harmless[view.Ref{Document: document.Serial, Node: node}]
		}
	}
	return held, changed, nil
}
