package lexicon

import "strings"

// The two wildcards, as they appear in a key. Words never returns either.
const (
	stem = '*'
	gap  = '~'
)

const maxGapWords = 4

// node is a position in a byte trie of terms, stored without their spaces.
type node struct {
	// labels[i] leads to children[i].
	labels              string
	children            []*node
	afterStem, afterGap *node
	// sections are those of the terms that end here.
	sections Sections
}

func (n *node) child(label byte) *node {
	if i := strings.IndexByte(n.labels, label); i >= 0 {
		return n.children[i]
	}
	return nil
}

// extend returns the node that key leads to, and makes the path if need be.
func (n *node) extend(key string) *node {
	for i := range len(key) {
		var next **node
		switch key[i] {
		case stem:
			next = &n.afterStem
		case gap:
			next = &n.afterGap
		default:
			if n.child(key[i]) == nil {
				n.labels, n.children = n.labels+key[i:i+1], append(n.children, nil)
			}
			next = &n.children[strings.IndexByte(n.labels, key[i])]
		}
		if *next == nil {
			*next = &node{}
		}
		n = *next
	}
	return n
}

// found is the terms that start at one position.
type found struct {
	all, longest Sections
	// unread counts the bytes after the longest.
	unread int
}

func (f *found) add(sections Sections, unread int) {
	switch {
	case sections == 0:
	case f.all == 0 || unread < f.unread:
		f.longest, f.unread = sections, unread
	case unread == f.unread:
		f.longest |= sections
	}
	f.all |= sections
}

// match adds the terms that continue from n, which may be nil, at the start of words.
func (n *node) match(words string, to *found) {
	for n != nil {
		if n.afterStem != nil {
			n.afterStem.match(restAfterWord(words), to)
		}
		if words == "" {
			to.add(n.sections, 0)
			return
		}
		if words[0] == ' ' {
			to.add(n.sections, len(words))
			for skipped, rest := 0, words; n.afterGap != nil && skipped <= maxGapWords && rest != ""; skipped++ {
				n.afterGap.match(rest, to)
				rest = restAfterWord(rest[1:])
			}
			words = words[1:]
		}
		n, words = n.child(words[0]), words[1:]
	}
}

// maxWordBytes keeps one endless word from making a scan quadratic.
const maxWordBytes = 64

// restAfterWord drops the rest of the current word, and keeps the space after it.
func restAfterWord(words string) string {
	if end := strings.IndexByte(words[:min(len(words), maxWordBytes)], ' '); end >= 0 {
		return words[end:]
	}
	return ""
}
