package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Markdown rewrites unwrapped lines as prose and tables, without marks.
// They may continue the table of a previous line.
func Markdown(previous Line, lines []Line) []Line {
	var out []Line
	emit := func(text string) {
		for piece := range strings.SplitSeq(text, "\n") {
			out = append(out, Wrap(Line{Kind: Verbatim, Parts: []Part{{Text: piece}}})...)
		}
	}
	for start := 0; start < len(lines); {
		end, kind := start+1, lines[start].Kind
		for end < len(lines) && lines[end].Kind == kind && (kind == Row || kind == Item || kind == Code) {
			end++
		}
		if start > 0 {
			emit("")
		}
		texts := block(lines[start:end])
		if start == 0 && kind == Row && previous.Kind == Row {
			texts = slices.Delete(texts, 1, 2) // the rule under a heading row
		}
		for _, text := range texts {
			emit(text)
		}
		start = end
	}
	return out
}

// block writes a paragraph or heading, or all the lines of one table, list or listing.
func block(lines []Line) []string {
	if lines[0].Kind == Row {
		return table(lines)
	}
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = strings.Join(cellsOf(line), " ")
		switch line.Kind {
		case Heading:
			texts[i] = strings.Repeat("#", max(1, line.Level)) + " " + texts[i]
		case Item:
			texts[i] = strings.Repeat("  ", min(line.Level, 8)) + bullet(line, lines[:i]) + texts[i]
		}
	}
	if lines[0].Kind != Code {
		return texts
	}
	fence := "```"
	for _, text := range texts {
		if ticks := len(strings.TrimSpace(text)) - len(strings.TrimLeft(strings.TrimSpace(text), "`")); ticks >= len(fence) {
			fence = strings.Repeat("`", ticks+1)
		}
	}
	return slices.Concat([]string{fence}, texts, []string{fence})
}

// table gives its first row as many cells as the widest, since Markdown drops the cells beyond it.
func table(lines []Line) []string {
	rows, width := make([][]string, len(lines)), 0
	for i, line := range lines {
		rows[i] = cellsOf(line)
		width = max(width, len(rows[i]))
	}
	rows[0] = append(rows[0], make([]string, width-len(rows[0]))...)
	escape := strings.NewReplacer("|", `\|`, "\n", " ")
	texts := make([]string, len(rows))
	for i, cells := range rows {
		for j, cell := range cells {
			cells[j] = escape.Replace(cell)
		}
		texts[i] = "| " + strings.Join(cells, " | ") + " |"
	}
	return slices.Insert(texts, 1, "|"+strings.Repeat("---|", width))
}

// bullet opens a list item, or indents a further line of the one before.
func bullet(line Line, before []Line) string {
	opening := "- "
	if line.Number != 0 {
		opening = fmt.Sprint(line.Number, ". ")
	}
	if n := len(before); n > 0 && line.Item != 0 {
		if last := before[n-1]; last.Kind == Item && last.Item == line.Item && last.Level == line.Level && last.Number == line.Number {
			return strings.Repeat(" ", len(opening))
		}
	}
	return opening
}

func cellsOf(line Line) []string {
	cells := []string{""}
	for i, part := range line.Parts {
		text := part.Text
		switch {
		case part.Cell && i > 0:
			cells = append(cells, "")
		case part.Control != nil:
			text = prose(part.Control)
		}
		last := &cells[len(cells)-1]
		if *last != "" && text != "" && !strings.ContainsAny(text[:1], ".,;:!?)") && !strings.HasSuffix(*last, "(") {
			*last += " "
		}
		*last += text
	}
	return cells
}

func prose(c *Control) string {
	name := cmp.Or(c.Shows, c.Name)
	switch {
	case c.Is("sensitive"):
		return name + ": (withheld)"
	case c.Value != "":
		return name + ": " + c.Value
	case c.Is("checked"):
		return "[x] " + name
	case c.Role == "checkbox" || c.Role == "radio" || c.Role == "switch":
		return "[ ] " + name
	case strings.HasPrefix(name, "(") && strings.HasSuffix(name, ")") && strings.Contains(name, "icon") && !strings.Contains(name, " "):
		// The scripts made this name up from an icon's class.
		return ""
	}
	return name
}
