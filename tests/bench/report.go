package main

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func figure(value float64) string {
	if math.IsInf(value, 1) {
		return "failed"
	}
	return message.NewPrinter(language.English).Sprintf("%.0f", value)
}

// ratio is Polder's value over the best peer's.
func (r result) ratio() float64 { return r.values[0] / slices.Min(r.values[min(1, len(r.values)-1):]) }

func (b *bench) printComparison() {
	fmt.Print("| Measure |")
	for _, c := range b.contenders {
		fmt.Printf(" %s |", c.name)
	}
	fmt.Printf(" Ratio | Target |\n|---|%s\n", strings.Repeat("--:|", len(b.contenders)+2))
	for _, r := range b.results {
		fmt.Printf("| %s (%s) |", r.measure, r.unit)
		for _, value := range r.values {
			fmt.Printf(" %s |", figure(value))
		}
		target := ""
		if r.target > 0 {
			target = fmt.Sprintf("%g", r.target)
		}
		if r.target > 0 && r.ratio() > r.target {
			target += ", missed"
		}
		fmt.Printf(" %.2g | %s |\n", r.ratio(), target)
	}
}

// chart draws a bar for each ratio, against a line for the best peer.
func (b *bench) chart() []byte {
	const left, unit, top, rowHeight = 330, 260, 50, 24
	var svg bytes.Buffer
	longest := max(1, slices.MaxFunc(b.results, func(a, b result) int { return cmp.Compare(a.ratio(), b.ratio()) }).ratio())
	width, height := left+int(longest*unit)+70, top+rowHeight*len(b.results)+14
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#22302a">`+"\n", width, height)
	fmt.Fprintf(&svg, `<rect width="%d" height="%d" fill="#fff"/><text x="14" y="22" font-weight="bold">Polder as a multiple of the best peer (less is better)</text>`+"\n", width, height)
	fmt.Fprintf(&svg, `<path d="M%d %dV%d" stroke="#999" stroke-dasharray="4 3"/><text x="%[1]d" y="%[4]d" text-anchor="middle" fill="#666">best peer</text>`+"\n", left+unit, top-4, height-10, top-9)
	for i, r := range b.results {
		y, length := top+i*rowHeight, int(r.ratio()*unit)+1
		label := html.EscapeString(strings.ReplaceAll(r.measure, "`", "") + " (" + r.unit + ")")
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%d" height="16" fill="#2f6b4f"/><text x="%d" y="%[2]d">%.2[8]g</text>`+"\n",
			left-10, y+13, label, left, y, length, left+length+6, r.ratio())
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}
