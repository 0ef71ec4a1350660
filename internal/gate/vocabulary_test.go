package gate

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestEveryLanguageHasEverySection(t *testing.T) {
	names, err := fs.Glob(wordFiles, "words/??.txt")
	if err != nil || len(names) < 16 {
		t.Fatalf("found %d languages: %v", len(names), err)
	}
	for _, name := range names {
		phrases, err := loadWords(wordFiles, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range []sense{pay, priced, total, deletes, removes, transient, secret, changes, revokes, proceeds, aside, step, sends, money, spares, access, carrier} {
			if len(phrases[s]) == 0 {
				t.Errorf("%s has no [%s]", name, s)
			}
		}
	}
}

func TestMistakeInAWordFileNamesItsLine(t *testing.T) {
	for _, content := range []string{"\npay", "\n[payy]", "[pay]\npay ~", "[pay]\npay||buy", "[pay]\npay ^now", "[except]\nundo ~ delete"} {
		_, err := loadWords(fstest.MapFS{"xx.txt": {Data: []byte(content)}}, "*.txt")
		if err == nil || !strings.HasPrefix(err.Error(), "xx.txt:2: ") {
			t.Errorf("%q: %v", content, err)
		}
	}
}

// Accents are dropped and all languages apply at once, so an exception for the
// Swedish "pågår" would unlock the Spanish "pagar".
func TestNoExceptionHidesAWordThatLocks(t *testing.T) {
	phrases, err := loadWords(wordFiles, "words/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range slices.Concat(phrases[pay], phrases[deletes], phrases[removes], phrases[rekeys]) {
		if len(p.slots) > 1 {
			continue
		}
		for _, s := range p.slots[0].spellings {
			// "Supprimé" and the imperative "Supprime" are one word, and far more often the first.
			if word := text(strings.Fields(s.words)); word.has(except) && s.words != "supprime" {
				t.Errorf("[except] hides %q", s.words)
			}
		}
	}
}
