package capture

import (
	"image"
	"image/color"
	"slices"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"polder/internal/view"
)

const (
	digitWidth  = 8
	labelHeight = 14
	baseline    = 12
)

// MarkColors tie each label to its box. All carry white text.
var MarkColors = []color.RGBA{
	{R: 0xd0, G: 0x1c, B: 0x5a, A: 0xff}, {R: 0x15, G: 0x5d, B: 0xd8, A: 0xff},
	{R: 0x0b, G: 0x7a, B: 0x3b, A: 0xff}, {R: 0x86, G: 0x2e, B: 0xc9, A: 0xff}, {R: 0xb8, G: 0x4d, B: 0x00, A: 0xff},
}

// Mark outlines each element and writes its number beside it.
func (p *Picture) Mark(elements []view.Element) {
	var (
		drawn []view.Element
		boxes []image.Rectangle
	)
	for _, element := range elements {
		if element.Box == nil {
			continue
		}
		if box := p.rectangle(*element.Box).Intersect(p.pixels.Rect); !box.Empty() {
			drawn, boxes = append(drawn, element), append(boxes, box)
			p.outline(box, MarkColors[element.Mark%len(MarkColors)])
		}
	}
	// Labels come last, so that no outline crosses one.
	var labels []image.Rectangle
	for i, element := range drawn {
		number := strconv.Itoa(element.Mark)
		label := p.place(boxes[i], image.Pt(len(number)*digitWidth+3, labelHeight), labels, boxes)
		labels = append(labels, label)
		p.fill(label, MarkColors[element.Mark%len(MarkColors)])
		pen := font.Drawer{Dst: p.pixels, Src: image.White, Face: inconsolata.Bold8x16, Dot: fixed.P(label.Min.X+1, label.Min.Y+baseline)}
		pen.DrawString(number)
	}
}

func (p *Picture) outline(box image.Rectangle, paint color.RGBA) {
	p.fill(image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+1), paint)
	p.fill(image.Rect(box.Min.X, box.Max.Y-1, box.Max.X, box.Max.Y), paint)
	p.fill(image.Rect(box.Min.X, box.Min.Y, box.Min.X+1, box.Max.Y), paint)
	p.fill(image.Rect(box.Max.X-1, box.Min.Y, box.Max.X, box.Max.Y), paint)
}

// place picks a spot that touches the box, and if it can covers no label and no other control.
func (p *Picture) place(box image.Rectangle, size image.Point, labels, boxes []image.Rectangle) image.Rectangle {
	corners := []image.Point{
		{box.Min.X - size.X, box.Min.Y}, {box.Max.X, box.Min.Y}, {box.Max.X - size.X, box.Min.Y - size.Y},
		{box.Min.X, box.Min.Y - size.Y}, {box.Min.X, box.Max.Y}, {box.Max.X - size.X, box.Max.Y},
		{box.Max.X - size.X, box.Min.Y}, box.Min, {box.Min.X, box.Max.Y - size.Y},
	}
	// A wide control has room inside, where the label hides nothing of its neighbours.
	if box.Dx() > size.X*8 && box.Dy() >= size.Y*2 {
		corners[0], corners[6] = corners[6], corners[0]
	}
	best, least := image.Rectangle{Min: box.Min, Max: box.Min.Add(size)}, 4
	for _, corner := range corners {
		spot := image.Rectangle{Min: corner, Max: corner.Add(size)}
		harm := 0
		if slices.ContainsFunc(labels, spot.Overlaps) {
			harm += 2
		}
		if slices.ContainsFunc(boxes, func(other image.Rectangle) bool { return !box.In(other) && spot.Overlaps(other) }) {
			harm++
		}
		if spot.In(p.pixels.Rect) && harm < least {
			best, least = spot, harm
		}
	}
	return best
}
