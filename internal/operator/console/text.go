package console

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Plain makes a text that someone else wrote safe to show on one line: control
// characters, and those that reorder or hide text, are spelt out.
func Plain(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case unicode.IsControl(r) || unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r):
			fmt.Fprintf(&out, "<%U>", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Count writes a number of things whose plural takes an s.
func Count[N int | int64](n N, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// Size writes a number of bytes roundly.
func Size(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%d kB", (bytes+999)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

// Columns is how wide a plain text is on a terminal.
func Columns(text string) (columns int) {
	for _, r := range text {
		columns += runeColumns(r)
	}
	return columns
}

func runeColumns(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}

// Pad adds spaces to a plain text until it fills the columns.
func Pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-Columns(text), 0))
}

// Cut shortens a plain text to the columns, ending it in an ellipsis.
func Cut(text string, columns int) string {
	if Columns(text) <= columns {
		return text
	}
	for i, r := range text {
		if columns -= runeColumns(r); columns < 1 {
			return text[:i] + "…"
		}
	}
	return text
}

// Wrap breaks a plain text between words. With no room to speak of, as on a
// stream that has no width, it stays one line.
func Wrap(text string, columns int) []string {
	const narrowest = 20
	if columns < narrowest {
		return []string{text}
	}
	lines := []string{""}
	for word := range strings.FieldsSeq(text) {
		switch last := &lines[len(lines)-1]; {
		case *last == "":
			*last = word
		case Columns(*last)+1+Columns(word) <= columns:
			*last += " " + word
		default:
			lines = append(lines, word)
		}
	}
	return lines
}
