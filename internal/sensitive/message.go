package sensitive

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// WithoutKeys returns what is surely prose in a message that may announce a new
// key, password or list of codes. It errs towards withholding.
func WithoutKeys(message string) string {
	// What a colon introduces is the value itself, unless it is a sentence.
	if at := strings.IndexAny(message, ":："); at >= 0 {
		_, size := utf8.DecodeRuneInString(message[at:])
		if rest := strings.TrimSpace(message[at+size:]); rest != "" && !isSentence(rest) {
			return WithoutKeys(message[:at]) + ": " + Withheld
		}
	}
	// A passphrase or a row of codes has no capital to open it.
	if first, _ := utf8.DecodeRuneInString(message); unicode.IsLower(first) && !strings.ContainsAny(message, ".!") {
		return Withheld
	}
	words := strings.Fields(message)
	var kept []string
	for i, word := range words {
		if couldBeKey(word) || inEvenGroups(words, i) {
			word = Withheld
		}
		if word != Withheld || len(kept) == 0 || kept[len(kept)-1] != Withheld {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}

func isSentence(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first) && strings.Contains(text, " ") && strings.ContainsAny(text[len(text)-1:], ".!")
}

func withoutPunctuation(word string) string { return strings.TrimFunc(word, unicode.IsPunct) }

// couldBeKey is true of a word with a digit, a sign or a capital inside it, and
// of a long one. Keys are ASCII, so other scripts count as neither.
func couldBeKey(word string) bool {
	const longestWord, longestAcronym = 15, 3
	word = withoutPunctuation(word)
	ascii, capitals := 0, 0
	for i, r := range word {
		switch {
		case r > unicode.MaxASCII || r == '\'':
			continue
		case !unicode.IsLetter(r):
			return true
		case i > 0 && unicode.IsUpper(r):
			capitals++
		}
		ascii++
	}
	return ascii > longestWord || capitals > 0 && ascii > longestAcronym
}

// inEvenGroups recognises a key that is written as four or more groups of one length.
func inEvenGroups(words []string, i int) bool {
	size := len(withoutPunctuation(words[i]))
	fits := func(j int) bool {
		return 0 <= j && j < len(words) && len(withoutPunctuation(words[j])) == size && words[j] == strings.ToLower(words[j])
	}
	const leastGroups = 4
	groups := 0
	for j := i; fits(j) && groups < leastGroups; j-- {
		groups++
	}
	for j := i + 1; groups > 0 && fits(j) && groups < leastGroups; j++ {
		groups++
	}
	return size >= 4 && groups == leastGroups
}

// LikelyKeys returns the words of a text that mix letters and digits as keys do,
// and as dates, prices and addresses do not.
func LikelyKeys(text string) []string {
	var keys []string
	for word := range strings.FieldsSeq(text) {
		word = withoutPunctuation(word)
		letters := len(word) - len(strings.Map(func(r rune) rune {
			if r <= unicode.MaxASCII && unicode.IsLetter(r) {
				return -1
			}
			return r
		}, word))
		if len(word) >= MinSecretLength && letters >= 2 && strings.ContainsAny(word, "0123456789") && !strings.ContainsAny(word, "@:") {
			keys = append(keys, word)
		}
	}
	return keys
}
