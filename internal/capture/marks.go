package capture

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"polder/internal/view"
)

// lettering is a size of label, in pixels.
type lettering struct {
	face                         font.Face
	digitWidth, height, baseline int
}

var (
	bold    = lettering{inconsolata.Bold8x16, 8, 14, 12}
	compact = lettering{basicfont.Face7x13, 7, 11, 10}
)

// crowd is the number of marks above which labels are compact.
const crowd = 120

// MarkColors tie each label to its box. All carry white text.
var MarkColors = []color.RGBA{
	{R: 0xd0, G: 0x1c, B: 0x5a, A: 0xff}, {R: 0x15, G: 0x5d, B: 0xd8, A: 0xff},
	{R: 0x0b, G: 0x7a, B: 0x3b, A: 0xff}, {R: 0x86, G: 0x2e, B: 0xc9, A: 0xff}, {R: 0xb8, G: 0x4d, B: 0x00, A: 0xff},
}

// Mark outlines each element and writes its number beside it. A number with no
// room is left out, since half of one would read as another.
func (p *Picture) Mark(elements []view.Element) {
	var (
		marks []int
		boxes []image.Rectangle
	)
	for _, element := range elements {
		if element.Box == nil {
			continue
		}
		if box := p.rectangle(*element.Box).Intersect(p.pixels.Rect); !box.Empty() {
			marks, boxes = append(marks, element.Mark), append(boxes, box)
		}
	}
	style := bold
	if len(marks) > crowd {
		style = compact
	}
	labels := p.layOut(marks, boxes, style)
	for i, mark := range marks {
		p.outline(boxes[i], MarkColors[mark%len(MarkColors)])
	}
	// Labels come last, so that no outline crosses one.
	for i, mark := range marks {
		if label := labels[i]; !label.Empty() {
			p.fill(label, MarkColors[mark%len(MarkColors)])
			pen := font.Drawer{Dst: p.pixels, Src: image.White, Face: style.face, Dot: fixed.P(label.Min.X+1, label.Min.Y+style.baseline)}
			pen.DrawString(strconv.Itoa(mark))
		}
	}
}

// layOut returns a label for each box, or an empty one.
func (p *Picture) layOut(marks []int, boxes []image.Rectangle, style lettering) (labels []image.Rectangle) {
	for i, mark := range marks {
		labels = append(labels, p.place(boxes[i], image.Pt(len(strconv.Itoa(mark))*style.digitWidth+2, style.height), labels, boxes))
	}
	return labels
}

func (p *Picture) outline(box image.Rectangle, paint color.RGBA) {
	p.fill(image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+1), paint)
	p.fill(image.Rect(box.Min.X, box.Max.Y-1, box.Max.X, box.Max.Y), paint)
	p.fill(image.Rect(box.Min.X, box.Min.Y, box.Min.X+1, box.Max.Y), paint)
	p.fill(image.Rect(box.Max.X-1, box.Min.Y, box.Max.X, box.Max.Y), paint)
}

// The harm that a label can do, weighed against each edge of a letter or icon that it hides.
const (
	// harmOnControl exceeds any text: a label there would pass for that control's.
	harmOnControl = 400
	// harmFurther makes the earlier of two like spots win.
	harmFurther = 2
)

// place picks the spot that touches the box, lies on no other label, and hides the least.
func (p *Picture) place(box image.Rectangle, size image.Point, labels, boxes []image.Rectangle) image.Rectangle {
	corners := []image.Point{
		{box.Min.X - size.X, box.Min.Y}, {box.Max.X, box.Min.Y}, {box.Max.X - size.X, box.Min.Y},
		{box.Min.X, box.Min.Y - size.Y}, {box.Max.X - size.X, box.Min.Y - size.Y}, {box.Min.X, box.Max.Y},
		{box.Max.X - size.X, box.Max.Y}, box.Min, {box.Min.X, box.Max.Y - size.Y},
		box.Max.Sub(size), {box.Max.X, box.Max.Y - size.Y}, {box.Min.X - size.X, box.Max.Y - size.Y},
	}
	best, least := image.Rectangle{}, math.MaxInt
	for i, corner := range corners {
		spot := image.Rectangle{Min: corner, Max: corner.Add(size)}
		if !spot.In(p.pixels.Rect) || slices.ContainsFunc(labels, spot.Overlaps) {
			continue
		}
		harm := i*harmFurther + p.edges(spot)
		if slices.ContainsFunc(boxes, func(other image.Rectangle) bool { return !box.In(other) && spot.Inset(2).Overlaps(other) }) {
			harm += harmOnControl
		}
		if harm < least {
			best, least = spot, harm
		}
	}
	return best
}

// edges counts the sharp steps in brightness along the rows of an area.
func (p *Picture) edges(area image.Rectangle) (count int) {
	const sharp = 40
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := p.pixels.Pix[p.pixels.PixOffset(area.Min.X, y):][:4*area.Dx()]
		for green := 5; green < len(row); green += 4 {
			if step := int(row[green]) - int(row[green-4]); step > sharp || step < -sharp {
				count++
			}
		}
	}
	return count
}
