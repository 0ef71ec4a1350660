package lexicon

import (
	"errors"
	"io/fs"
	"iter"
	"slices"
	"strings"
)

// Sections is a set of a lexicon's sections: bit i stands for the i-th name given to Load.
type Sections uint64

// Has reports whether s holds any of the others.
func (s Sections) Has(others Sections) bool { return s&others != 0 }

// Lexicon is a set of terms, each in one or more sections. It is safe for concurrent use.
type Lexicon struct {
	// anchored terms start where a word does, and floating ones anywhere.
	anchored, floating *trie
}

// Load reads the word lists that match the pattern, in the format of ReadLists.
//
// Each entry is a term. Terms are compared through Words, and match whole words
// however the text joins or splits them: "card number" finds "cardNumber" and
// "cardnumber". In a term,
//
//	kart*     is any word that starts so, and *nummer (first word only) any that ends so
//	a|b c     is "a c" or "b c"
//	a ~ b     allows up to four words between the two
func Load(files fs.FS, pattern string, sections ...string) (*Lexicon, error) {
	lexicon := &Lexicon{newTrie(), newTrie()}
	err := ReadLists(files, pattern, sections, func(section, term string) error {
		return lexicon.add(strings.Fields(term), 1<<slices.Index(sections, section))
	})
	if err != nil {
		return nil, err
	}
	return lexicon, nil
}

// MustLoad is Load for embedded lists, whose mistakes any test shows.
func MustLoad(files fs.FS, pattern string, sections ...string) *Lexicon {
	lexicon, err := Load(files, pattern, sections...)
	if err != nil {
		panic(err)
	}
	return lexicon
}

func (l *Lexicon) add(words []string, section Sections) error {
	type place struct {
		in *trie
		at position
	}
	ends := []place{{}}
	for _, word := range words {
		var next []place
		for choice := range strings.SplitSeq(word, "|") {
			key := strings.ReplaceAll(Words(choice), " ", "")
			switch {
			case choice == "~":
				key = string(gap)
			case key == "":
				return errors.New("a word has no letters")
			case strings.HasSuffix(choice, "*"):
				key += string(stem)
			}
			for _, from := range ends {
				if from.in == nil {
					if from.in = l.anchored; choice[0] == '*' {
						from.in = l.floating
					}
				}
				next = append(next, place{from.in, from.in.extend(from.at, key)})
			}
		}
		ends = next
	}
	for _, end := range ends {
		end.in.end(end.at, section)
	}
	return nil
}

// Scan returns the sections that have a term in text. Its time grows with the
// length of the text, not with the number of terms.
func (l *Lexicon) Scan(text string) Sections {
	var all Sections
	for at := range l.matches(Words(text)) {
		all |= at.all
	}
	return all
}

// Terms yields the sections of each term in text, in order. It leaves out a term
// that lies within a longer one, so "postal code" can be an exception to "code".
func (l *Lexicon) Terms(text string) iter.Seq[Sections] {
	return func(yield func(Sections) bool) {
		words := Words(text)
		unread := len(words)
		for at := range l.matches(words) {
			if at.unread < unread {
				if unread = at.unread; !yield(at.longest) {
					return
				}
			}
		}
	}
}

// matches yields what starts at each position of words where some term does.
func (l *Lexicon) matches(words string) iter.Seq[found] {
	return func(yield func(found) bool) {
		for i := range len(words) {
			var at found
			if i == 0 || words[i-1] == ' ' {
				l.anchored.match(words[i:], &at)
			}
			l.floating.match(words[i:], &at)
			if at.all != 0 && !yield(at) {
				return
			}
		}
	}
}
