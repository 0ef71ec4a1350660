package view

import (
	"cmp"
	"fmt"
	"strings"
)

// Markdown rewrites unwrapped lines as prose and tables, without marks.
func Markdown(lines []Line) []Line {
	var out []Line
	emit := func(text string) {
		for piece := range strings.SplitSeq(text, "\n") {
			out = append(out, Wrap(Line{Kind: Verbatim, Parts: []Part{{Text: piece}}})...)
		}
	}
	var previous Kind
	for i, line := range lines {
		runsOn := line.Kind == previous && (line.Kind == Row || line.Kind == Item || line.Kind == Code)
		if previous == Code && !runsOn {
			emit("```")
		}
		if i > 0 && !runsOn {
			emit("")
		}
		cells := cellsOf(line)
		text := strings.Join(cells, " ")
		switch line.Kind {
		case Heading:
			emit(strings.Repeat("#", max(1, line.Level)) + " " + text)
		case Item:
			emit(strings.Repeat("  ", min(line.Level, 8)) + bullet(line, lines[:i]) + text)
		case Row:
			for j, cell := range cells {
				cells[j] = strings.NewReplacer("|", `\|`, "\n", " ").Replace(cell)
			}
			emit("| " + strings.Join(cells, " | ") + " |")
			if !runsOn {
				emit("|" + strings.Repeat("---|", len(cells)))
			}
		case Code:
			if !runsOn {
				emit("```")
			}
			emit(text)
		default:
			emit(text)
		}
		previous = line.Kind
	}
	if previous == Code {
		emit("```")
	}
	return out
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
