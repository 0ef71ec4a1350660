package gate

import (
	"regexp"
	"slices"
	"strings"
)

// text is the folded words of a label, a sentence or an identifier.
type text []string

// maxWords bounds the work on one text, however much a page supplies.
const maxWords = 400

// conjunctions are the signs that part two clauses. Between kana, a dot only parts the words of a
// name. A pause after the word for "no" tells "No, eliminar" from "No eliminar".
var conjunctions = regexp.MustCompile(`[&＆｜]|\? \b|(\p{Han})・|^\PL*((?i:non?|não|nie|ne|不)) ?[,，:!–—-] ?`)

// prose reads what a person reads, with the exceptions blanked out.
func prose(written string) text {
	t := text(proseWords(conjunctions.ReplaceAllString(written, "$1$2 and ")))
	t = t[:min(len(t), maxWords)]
	return t.without(except)
}

// without returns a copy in which the phrases of the senses are blanked out.
func (t text) without(senses ...sense) text { return t.blank(t.find(senses...)...) }

func (t text) blank(spans ...span) text {
	rest := slices.Clone(t)
	for _, s := range spans {
		clear(rest[s.start:s.end])
	}
	return rest
}

// code reads identifiers, such as class names.
func code(identifiers ...string) text {
	var t text
	for _, identifier := range identifiers {
		if len(t) > 0 {
			t = append(t, "") // no phrase runs from one identifier into the next
		}
		t = append(t, codeWords(identifier)...)
	}
	return t[:min(len(t), maxWords)]
}

func (t text) find(senses ...sense) []span {
	if len(t) == 0 {
		return nil
	}
	var found []span
	for _, s := range senses {
		found = append(found, vocabulary()[s].findAll(t)...)
	}
	return found
}

// has reports whether the text holds a phrase of any of the senses.
func (t text) has(senses ...sense) bool { return len(t.find(senses...)) > 0 }

// is reports whether such a phrase is the whole text, give or take that many words.
func (t text) is(spare int, senses ...sense) bool {
	return slices.ContainsFunc(t.find(senses...), func(s span) bool {
		return length(t[:s.start])+length(t[s.end:]) <= spare*wordLength
	})
}

// orders reports whether such a phrase stands where an imperative does: first
// or, as in German, Turkish and Japanese, last.
func (t text) orders(senses ...sense) bool {
	return slices.ContainsFunc(t.find(senses...), t.isAtAnEnd)
}

func (t text) isAtAnEnd(s span) bool {
	const verbEnding = 3 // syllables, as in 削除します
	after := t[s.end:]
	return s.start == 0 || onlyFigures(after) || isSyllable(t[s.start]) && length(after) <= verbEnding
}

// clauses returns what stands before and after the first conjunction, or nothing if there is none.
func (t text) clauses() (before, after text) {
	found := t.find(joins)
	if len(found) == 0 {
		return nil, nil
	}
	return t[:found[0].start], t[found[0].end:]
}

func (t text) longerThan(words int) bool { return length(t) > words*wordLength }

// sentence is a part of a longer text.
type sentence struct {
	text
	asks bool
}

func sentences(written string) []sentence {
	const maxSentences = 24
	var all []sentence
	for written != "" && len(all) < maxSentences {
		part, asks := written, false
		if end := sentenceEnd(written); end >= 0 {
			part = written[:end]
			asks = strings.HasSuffix(part, "?") || strings.HasSuffix(part, "？")
		}
		written = written[len(part):]
		if t := prose(part); len(t) > 0 {
			all = append(all, sentence{t, asks})
		}
	}
	return all
}

// sentenceEnd skips the full stops inside "report.pdf" and "4.99".
func sentenceEnd(written string) int {
	for i, r := range written {
		if strings.ContainsRune("?!\n？！。", r) || strings.HasPrefix(written[i:], ". ") {
			return i + len(string(r))
		}
	}
	return -1
}
