package lexicon

import "strings"

// The two wildcards, as they appear in a key. Words never returns either.
const (
	stem = '*'
	gap  = '~'
)

const maxGapWords = 4

// trie holds terms byte by byte, without their spaces. The lists make tens of
// thousands of nodes, so a node is a small value that names others by position.
type trie struct {
	// starts leads from a term's first byte to its node. Position zero is no node.
	starts [256]position
	nodes  []node
	// ends holds the sections of the terms that end at a node.
	ends map[position]Sections
}

type position uint32

type node struct {
	firstChild, sibling     position
	label                   byte
	hasStem, hasGap, isLast bool
}

func newTrie() *trie { return &trie{nodes: make([]node, 1), ends: map[position]Sections{}} }

func (t *trie) child(parent position, label byte) position {
	at := t.nodes[parent].firstChild
	for at != 0 && t.nodes[at].label != label {
		at = t.nodes[at].sibling
	}
	return at
}

// extend returns the node that key leads to from another, or from the start, and makes the path if need be.
func (t *trie) extend(at position, key string) position {
	for _, label := range []byte(key) {
		next := t.child(at, label)
		if next == 0 {
			next = position(len(t.nodes))
			parent := &t.nodes[at]
			added := node{label: label, sibling: parent.firstChild}
			parent.firstChild, parent.hasStem, parent.hasGap = next, parent.hasStem || label == stem, parent.hasGap || label == gap
			t.nodes = append(t.nodes, added)
		}
		if at == 0 {
			t.starts[label] = next
		}
		at = next
	}
	return at
}

func (t *trie) end(at position, sections Sections) {
	t.nodes[at].isLast = true
	t.ends[at] |= sections
}

// found is the terms that start at one position.
type found struct {
	all, longest Sections
	// unread counts the bytes after the longest.
	unread int
}

func (f *found) add(sections Sections, unread int) {
	switch {
	case f.all == 0 || unread < f.unread:
		f.longest, f.unread = sections, unread
	case unread == f.unread:
		f.longest |= sections
	}
	f.all |= sections
}

// match adds the terms that start where words does, which is not empty.
func (t *trie) match(words string, to *found) { t.matchOn(t.starts[words[0]], words[1:], to) }

// matchOn adds the terms that continue from a node at the start of words.
func (t *trie) matchOn(at position, words string, to *found) {
	for at != 0 {
		n := t.nodes[at]
		if n.hasStem {
			t.matchOn(t.child(at, stem), restAfterWord(words), to)
		}
		if n.isLast && (words == "" || words[0] == ' ') {
			to.add(t.ends[at], len(words))
		}
		if words == "" {
			return
		}
		if words[0] == ' ' {
			for skipped, rest := 0, words; n.hasGap && skipped <= maxGapWords && rest != ""; skipped++ {
				t.matchOn(t.child(at, gap), rest, to)
				rest = restAfterWord(rest[1:])
			}
			words = words[1:]
		}
		at, words = t.child(at, words[0]), words[1:]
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
