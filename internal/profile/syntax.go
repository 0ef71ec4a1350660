package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

const maxDepth = 8

// node is a JSON value with its place in the text. encoding/json alone accepts
// repeated keys and keys in any case, and says nothing of lines.
type node struct {
	key        string // in the enclosing object
	keyAt      int
	start, end int
	children   []*node
}

func (n *node) child(key string) *node {
	for _, c := range n.children {
		if c.key == key {
			return c
		}
	}
	return nil
}

// fault is something wrong at a place in the text.
type fault struct {
	at      int
	message string
}

func (f *fault) Error() string { return f.message }

func faultAt(at int, format string, args ...any) error {
	return &fault{at, fmt.Sprintf(format, args...)}
}

// parseTree reads text, which has no byte-order mark, as one JSON object.
func parseTree(text []byte) (*node, error) {
	if bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}) || bytes.IndexByte(text, 0) >= 0 {
		return nil, faultAt(0, "the file is UTF-16 or binary; save it as UTF-8")
	}
	if !utf8.Valid(text) {
		return nil, faultAt(bytes.IndexRune(text, utf8.RuneError), "the text is not UTF-8; save it as UTF-8")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, faultAt(0, "the file is empty")
	}
	// Unmarshal places a syntax error exactly, which the token reader does not.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, syntaxFault(text, syntax)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	root, err := parseNode(decoder, text, 0)
	if err == nil && text[root.start] != '{' {
		return nil, faultAt(root.start, "the file must hold one JSON object")
	}
	return root, err
}

// syntaxFault names the slips that people make when they edit JSON by hand.
func syntaxFault(text []byte, syntax *json.SyntaxError) error {
	at := max(int(syntax.Offset)-1, 0)
	before := bytes.TrimSpace(text[:at])
	switch found, _ := utf8.DecodeRune(text[at:]); {
	case (found == '}' || found == ']') && bytes.HasSuffix(before, []byte(",")):
		return faultAt(bytes.LastIndexByte(text[:at], ','), "JSON allows no comma before %q", found)
	case found == '/' || found == '#':
		return faultAt(at, "JSON allows no comments")
	case found == '\'' || found == '“' || found == '”':
		return faultAt(at, "JSON needs straight double quotes, not %c", found)
	case found >= utf8.RuneSelf:
		return faultAt(at, "not valid JSON: stray character %U", found)
	}
	return faultAt(at, "not valid JSON: %v", syntax)
}

func parseNode(decoder *json.Decoder, text []byte, depth int) (*node, error) {
	n := &node{start: nextToken(decoder, text)}
	if depth > maxDepth {
		return nil, faultAt(n.start, "values are nested too deeply")
	}
	opening, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	if _, nested := opening.(json.Delim); nested {
		for decoder.More() {
			keyAt, key := nextToken(decoder, text), json.Token("")
			if opening == json.Delim('{') {
				if key, err = decoder.Token(); err != nil {
					return nil, err
				}
			}
			c, err := parseNode(decoder, text, depth+1)
			if err != nil {
				return nil, err
			}
			c.key, _ = key.(string)
			c.keyAt = keyAt
			n.children = append(n.children, c)
		}
		if _, err := decoder.Token(); err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	n.end = int(decoder.InputOffset())
	return n, nil
}

func nextToken(decoder *json.Decoder, text []byte) int {
	return len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n,:"))
}

func lineOf(text []byte, at int) int {
	return 1 + bytes.Count(text[:min(at, len(text))], []byte("\n"))
}
