package gate

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"polder/internal/lexicon"
)

// A phrase is an entry of a word file. Unlike a term of package lexicon it can
// be tied to either end of a text, and a match has a position: "Delete user" is
// an order, and "Who can delete a user" is not.
type phrase struct {
	slots          []slot
	atStart, atEnd bool
}

// A slot is filled by any one of its spellings.
type slot struct {
	spellings []spelling
	afterGap  bool
}

// A spelling is one or more words in a row.
type spelling struct {
	words            []string
	anyHead, anyTail bool
}

// Lengths of text are counted in syllables, two to a word, so that one limit
// suits scripts with spaces and scripts without.
const (
	wordLength = 2
	gapLength  = 4 * wordLength
)

func parsePhrase(entry string) (phrase, error) {
	var p phrase
	entry, p.atStart = strings.CutPrefix(entry, "^")
	entry, p.atEnd = strings.CutSuffix(entry, "$")
	afterGap := false
	for field := range strings.FieldsSeq(entry) {
		if field == "~" {
			afterGap = true
			continue
		}
		next := slot{afterGap: afterGap}
		for written := range strings.SplitSeq(field, "|") {
			words := proseWords(written)
			if len(words) == 0 || strings.ContainsAny(written, "^$~") {
				return p, errors.New("a word has no letters, or a sign is out of place")
			}
			next.spellings = append(next.spellings,
				spelling{words, strings.HasPrefix(written, "*"), strings.HasSuffix(written, "*")})
		}
		p.slots, afterGap = append(p.slots, next), false
	}
	if len(p.slots) == 0 || afterGap || p.slots[0].afterGap {
		return p, errors.New("an entry must start and end with a word")
	}
	return p, nil
}

// span is the words from start up to, but without, end.
type span struct{ start, end int }

func (p phrase) findAll(words []string) []span {
	var found []span
	for start := range words {
		if end, ok := p.matchFrom(0, words, start); ok {
			found = append(found, span{start, end})
		}
		if p.atStart {
			break
		}
	}
	return found
}

func (p phrase) matchFrom(slot int, words []string, at int) (end int, ok bool) {
	if slot == len(p.slots) {
		return at, !p.atEnd || at == len(words)
	}
	for from := at; from < len(words) && length(words[at:from]) <= gapLength; from++ {
		for _, s := range p.slots[slot].spellings {
			if !s.begins(words[from:]) {
				continue
			}
			if end, ok := p.matchFrom(slot+1, words, from+len(s.words)); ok {
				return end, true
			}
		}
		if !p.slots[slot].afterGap {
			break
		}
	}
	return 0, false
}

func (s spelling) begins(words []string) bool {
	if len(words) < len(s.words) {
		return false
	}
	for i, want := range s.words {
		anyHead, anyTail := s.anyHead && i == 0, s.anyTail && i == len(s.words)-1
		var fits bool
		switch {
		case anyHead && anyTail:
			fits = strings.Contains(words[i], want)
		case anyHead:
			fits = strings.HasSuffix(words[i], want)
		case anyTail:
			fits = strings.HasPrefix(words[i], want)
		default:
			fits = words[i] == want
		}
		if !fits {
			return false
		}
	}
	return true
}

// proseWords splits what a person reads. Folding comes first, so that
// "dElEtE" stays one word, and "D E L E T E" becomes one.
func proseWords(text string) []string {
	words := strings.Fields(lexicon.Words(lexicon.Fold(text)))
	isLonger := func(word string) bool { return utf8.RuneCountInString(word) > 1 || isSyllable(word) }
	if len(words) > 2 && !slices.ContainsFunc(words, isLonger) {
		return []string{strings.Join(words, "")}
	}
	return words
}

// codeWords splits an identifier, such as "deleteUser".
func codeWords(identifier string) []string { return strings.Fields(lexicon.Words(identifier)) }

func length(words []string) int {
	total := 0
	for _, word := range words {
		if isSyllable(word) {
			total++
		} else {
			total += wordLength
		}
	}
	return total
}

func isSyllable(word string) bool {
	const firstIdeograph = 0x2E80
	r, _ := utf8.DecodeRuneInString(word)
	return r >= firstIdeograph && unicode.IsLetter(r)
}
