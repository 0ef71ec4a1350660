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
	// language is the name of its word file.
	language string
}

// A slot is filled by any one of its spellings.
type slot struct {
	spellings []spelling
	afterGap  bool
}

// A spelling is one or more words in a row. They are kept as one string, with
// spaces, because there are thousands of spellings.
type spelling struct {
	words            string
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
		next := slot{make([]spelling, 0, strings.Count(field, "|")+1), afterGap}
		for written := range strings.SplitSeq(field, "|") {
			words := foldedWords(written)
			if len(words) == 0 && written != "*" || strings.ContainsAny(written, "^$~") {
				return p, errors.New("a word has no letters, or a sign is out of place")
			}
			spaced := spelling{strings.Clone(strings.Join(words, " ")), strings.HasPrefix(written, "*"), strings.HasSuffix(written, "*")}
			next.spellings = append(next.spellings, spaced)
			if strings.Contains(written, "-") {
				// People write "e-mail" and "email" alike.
				next.spellings = append(next.spellings, spelling{strings.Join(words, ""), spaced.anyHead, spaced.anyTail})
			}
		}
		p.slots, afterGap = append(p.slots, next), false
	}
	if len(p.slots) == 0 || afterGap || p.slots[0].afterGap {
		return p, errors.New("an entry must start and end with a word")
	}
	return p, nil
}

// span is a phrase's match: the words from start up to, but without, end.
type span struct {
	start, end int
	language   string
}

func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }

// anyPair reports whether one of the first matches belongs with one of the second.
func anyPair(first, second []span, belong func(a, b span) bool) bool {
	return slices.ContainsFunc(first, func(a span) bool {
		return slices.ContainsFunc(second, func(b span) bool { return belong(a, b) })
	})
}

// A phrasebook files phrases under each letter that they can start with, so
// that a word is compared with few of them.
type phrasebook map[rune][]*phrase

// anyInitial files the phrases that start with a wildcard.
const anyInitial = '*'

func newPhrasebook(phrases []phrase) phrasebook {
	book := phrasebook{}
	for i := range phrases {
		p := &phrases[i]
		for _, s := range p.slots[0].spellings {
			letter := initial(s.words)
			if s.anyHead {
				letter = anyInitial
			}
			if !slices.Contains(book[letter], p) {
				book[letter] = append(book[letter], p)
			}
		}
	}
	return book
}

func initial(word string) rune {
	r, _ := utf8.DecodeRuneInString(word)
	return r
}

func (b phrasebook) findAll(words []string) []span {
	var found []span
	for start, word := range words {
		for _, letter := range []rune{initial(word), anyInitial} {
			for _, p := range b[letter] {
				if p.atStart && start > 0 {
					continue
				}
				if end, ok := p.matchFrom(0, words, start); ok {
					found = append(found, span{start, end, p.language})
				}
			}
		}
	}
	return found
}

func (p phrase) matchFrom(slot int, words []string, at int) (end int, ok bool) {
	if slot == len(p.slots) {
		return at, !p.atEnd || onlyFigures(words[at:])
	}
	for from := at; from < len(words) && length(words[at:from]) <= gapLength; from++ {
		for _, s := range p.slots[slot].spellings {
			taken := s.take(words[from:])
			if taken == 0 {
				continue
			}
			if end, ok := p.matchFrom(slot+1, words, from+taken); ok {
				return end, true
			}
		}
		if !p.slots[slot].afterGap {
			break
		}
	}
	return 0, false
}

// onlyFigures reports whether nothing is left but a count or a price, as in "Sil (3)".
func onlyFigures(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !isFigure(word) })
}

func isFigure(word string) bool { return unicode.IsDigit(initial(word)) }

// take returns how many of the first words the spelling matches: all of its own, or none.
func (s spelling) take(words []string) int {
	rest := s.words
	for i, word := range words {
		want, after, more := strings.Cut(rest, " ")
		if !fits(word, want, s.anyHead && i == 0, s.anyTail && !more) {
			return 0
		}
		if rest = after; !more {
			return i + 1
		}
	}
	return 0
}

func fits(word, want string, anyHead, anyTail bool) bool {
	switch {
	case word == "": // blanked out
		return false
	case anyHead && anyTail:
		return strings.Contains(word, want)
	case anyHead:
		return strings.HasSuffix(word, want)
	case anyTail:
		return strings.HasPrefix(word, want)
	}
	return word == want
}

// foldedWords folds first, so that "dElEtE" stays one word.
func foldedWords(text string) []string { return strings.Fields(lexicon.Words(lexicon.Fold(text))) }

// proseWords splits what a person reads, for whom "D E L E T E" is one word.
func proseWords(text string) []string {
	words := foldedWords(text)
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
	r := initial(word)
	return r >= firstIdeograph && unicode.IsLetter(r)
}
