// Package perceive reads a tab across its frames, and takes out what must not
// reach the model before anything else sees the reading.
package perceive

import (
	"context"
	"errors"
	"time"

	"polder/internal/browser"
	"polder/internal/refusal"
	"polder/internal/sensitive"
	"polder/internal/view"
)

const (
	// MaxFrames bounds the frames of one reading; the rest are masked.
	MaxFrames = 40
	// MaxFrameDepth bounds how deeply they nest.
	MaxFrameDepth = 8
	// maxProbes bounds how deeply closed shadow roots are followed in one reading.
	maxProbes = 5
	// framePatience keeps one busy frame from holding up its page.
	framePatience = 3 * time.Second
	pagePatience  = 40 * time.Second
)

// Request says what to read. It mirrors ReadRequest in the page scripts.
type Request struct {
	// Page reads all of the page, not only the view.
	Page bool `json:"page,omitempty"`
	// Instalments lets a reading of the page stop early. From is the Rest of the one before.
	Instalments bool `json:"instalments,omitempty"`
	From        int  `json:"from,omitempty"`
	// Word lets the reading pass over rows and items that lack it.
	Word string `json:"word,omitempty"`
	// Wary, which Read sets, keeps Word for long pages: a secret may be spread over rows.
	Wary       bool `json:"wary,omitempty"`
	AllOptions bool `json:"allOptions,omitempty"`
	// Sought cuts a long list down to the options that say it, if any does.
	Sought string `json:"-"`
	// Root limits the reading to one element.
	Root int `json:"root,omitempty"`
	// Geometry adds boxes, and Watch follows them until the script endWatch.
	Geometry bool      `json:"geometry,omitempty"`
	Watch    bool      `json:"watch,omitempty"`
	View     *view.Box `json:"view,omitempty"`
}

// Extent is how many pixels lie above, below and beside what a pane shows.
type Extent struct {
	Above, Below, Beside, Height int
}

// Reading is a page with nothing secret in it.
type Reading struct {
	Document       *browser.Document
	Address, Title string
	Extent         Extent
	// Lines are unwrapped, and in the page's order.
	Lines []view.Line
	// Rest is the node with which the next instalment begins, or zero.
	Rest int
	// Cut is true if the page was too large or too deep to read whole.
	Cut            bool
	RedactedFields int
	FramesMasked   int

	sought string
	scale  float64
	masks  []view.Box
	// unmaskable is true if a secret may be drawn where no mask can be placed.
	unmaskable bool
	watched    []*browser.Document
	// harmless holds the fields and frames that may move without spoiling a capture.
	harmless map[view.Ref]bool
	frames   int
}

// View returns the lines as a model gets them: layers first, and none too long.
func (r *Reading) View() []view.Line {
	var lines []view.Line
	for _, line := range view.LayersFirst(r.Lines) {
		lines = append(lines, view.Wrap(line)...)
	}
	return lines
}

type scriptReading struct {
	URL, Title string
	Scale      float64
	Extent     Extent
	Lines      []scriptLine
	Cut        bool
	Rest       int
	Dead       []int
	Fields     []scriptField
	Bubble     *scriptBubble
	Frames     []struct {
		ID  int
		Box view.Box
	}
}

type scriptLine struct {
	view.Line
	Parts []scriptPart `json:"parts"`
}

type scriptPart struct {
	view.Part
	Muted bool
	Box   *view.Box
	Frame *scriptFrame
}

type scriptField struct {
	ID    int
	Facts sensitive.Field
	Box   *view.Box
}

// Read reads a document and the admitted frames in it.
func (r *Reader) Read(ctx context.Context, document *browser.Document, request Request) (*Reading, error) {
	reading := &Reading{Document: document, sought: request.Sought, harmless: map[view.Ref]bool{}}
	if request.Page {
		ctx = browser.WithPatience(ctx, pagePatience)
	}
	request.Wary = request.Word != "" && r.Secrets.KnowsAny()
	top, err := r.gather(ctx, reading, document, request, placement{zoom: 1, shown: everywhere})
	if err != nil {
		return nil, err
	}
	// Only now are all secrets known that any frame could echo.
	reading.Address, reading.Title = r.Secrets.Address(top.URL), r.Clean(top.Title)
	reading.Extent, reading.scale, reading.Rest = top.Extent, top.Scale, top.Rest
	reading.Lines = r.flatten(reading, top)
	return reading, nil
}

// gathered is the raw reading of one document, with those of its frames.
type gathered struct {
	scriptReading
	document *browser.Document
	place    placement
	children map[int]*gathered
	// unread names each frame that was left alone.
	unread map[int]string
}

func (r *Reader) gather(ctx context.Context, reading *Reading, document *browser.Document, request Request, place placement) (*gathered, error) {
	g := &gathered{document: document, place: place, children: map[int]*gathered{}, unread: map[int]string{}}
	for probes, more := 0, true; more; probes++ {
		g.scriptReading = scriptReading{}
		err := document.Call(ctx, &g.scriptReading, "read", request)
		if err != nil {
			return nil, err
		}
		for _, node := range g.Dead {
			r.dead = append(r.dead, view.Ref{Document: document.Serial, Node: node})
		}
		for _, field := range g.Fields {
			r.Classify(view.Ref{Document: document.Serial, Node: field.ID}, field.Facts)
		}
		if more, err = document.Probe(ctx); err != nil {
			return nil, err
		}
		if more && probes == maxProbes {
			g.Cut, more = true, false
			// A field that was never seen cannot be masked.
			reading.masks = append(reading.masks, place.shown)
		}
	}
	reading.watched = append(reading.watched, document)
	for _, line := range g.Lines {
		for _, part := range line.Parts {
			if part.Frame == nil {
				continue
			}
			if err := r.gatherFrame(ctx, reading, g, part.Frame, request); err != nil {
				return nil, err
			}
		}
	}
	return g, nil
}

func (r *Reader) gatherFrame(ctx context.Context, reading *Reading, parent *gathered, frame *scriptFrame, request Request) error {
	reading.frames++
	if reading.frames > MaxFrames || parent.place.depth == MaxFrameDepth {
		reading.Cut = true
		parent.unread[frame.ID] = "frame: not read, there are too many"
		return nil
	}
	if !request.Page {
		ctx = browser.WithPatience(ctx, framePatience)
	}
	child, site, err := parent.document.Child(ctx, frame.ID)
	name := "frame"
	if !site.IsZero() {
		name += " " + site.String()
	}
	if child != nil && !frame.Skewed {
		request.Root, request.View = 0, frame.visiblePart()
		request.Instalments, request.From = false, 0
		parent.children[frame.ID], err = r.gather(ctx, reading, child, request, parent.place.into(frame))
	}
	switch {
	case err != nil && !errors.Is(err, browser.ErrGone) && !refusal.Is(err, refusal.TabUnresponsive):
		return err
	case err == nil && child == nil && !site.IsZero():
		parent.unread[frame.ID] = name + ": not admitted"
	case parent.children[frame.ID] == nil:
		parent.unread[frame.ID] = name + ": cannot be read"
	}
	return nil
}
