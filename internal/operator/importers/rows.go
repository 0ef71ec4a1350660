package importers

import (
	"iter"
	"strings"
)

// row is one record of a CSV file.
type row struct {
	line  int
	cells []string
	// misquoted is true if text follows a closing quote, and unclosed if none comes.
	misquoted, unclosed bool
}

// maxCells bounds the memory that a line of nothing but separators takes.
const maxCells = 1000

// rows splits CSV text. encoding/csv will not do: it turns CRLF inside a quoted
// password into LF, and is either strict about all quotes or lax about all.
//
// If the separator ends in a space, that space is optional and no part of a cell.
func rows(text, separator string) iter.Seq[row] {
	return func(yield func(row) bool) {
		ends := separator[:1] + "\r\n"
		for line, rest := 1, text; rest != ""; {
			r, start := row{line: line}, rest
			for more := true; more; {
				var cell string
				cell, rest = r.cut(rest, ends)
				if len(r.cells) < maxCells {
					r.cells = append(r.cells, cell)
				}
				if rest, more = strings.CutPrefix(rest, ends[:1]); more {
					rest = strings.TrimPrefix(rest, separator[1:])
				}
			}
			rest = strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\n")
			record := start[:len(start)-len(rest)]
			line += max(strings.Count(record, "\n"), strings.Count(record, "\r"))
			if !yield(r) {
				return
			}
		}
	}
}

// cut takes the first cell off text. A quote inside an unquoted cell is text.
func (r *row) cut(text, ends string) (cell, rest string) {
	inner, quoted := strings.CutPrefix(text, `"`)
	if !quoted {
		return cutBefore(text, ends)
	}
	for end := 0; ; end += 2 {
		quote := strings.IndexByte(inner[end:], '"')
		if quote < 0 {
			r.unclosed = true
			return "", ""
		}
		if end += quote; !strings.HasPrefix(inner[end:], `""`) {
			stray, rest := cutBefore(inner[end+1:], ends)
			r.misquoted = r.misquoted || strings.TrimSpace(stray) != ""
			return strings.ReplaceAll(inner[:end], `""`, `"`), rest
		}
	}
}

func cutBefore(text, ends string) (before, rest string) {
	if end := strings.IndexAny(text, ends); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

func isBlank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }
