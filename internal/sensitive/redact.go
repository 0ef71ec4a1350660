package sensitive

import (
	"cmp"
	"encoding/json"
	"html"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Withheld stands in for a secret.
const Withheld = "[withheld]"

// MinSecretLength is the fewest characters of a secret that a Redactor learns.
// Shorter ones would blank ordinary text.
const MinSecretLength = 8

const (
	maxNeedles     = 4096
	maxNeedleBytes = 512
	// headBytes is the start by which a needle is looked up, and so its least length.
	headBytes = 4
)

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// Redactor removes from text the secrets that it has learnt, and card numbers.
// The zero value is ready, and it is safe for concurrent use. It keeps a few
// thousand secrets, and then forgets those learnt longest ago.
//
// It undoes what honest pages do to a value. A page that holds a secret and
// means to pass it on can always encode it in some other way.
type Redactor struct {
	mu sync.RWMutex
	// needles are the squeezed secrets, oldest first.
	needles []string
	byHead  map[[headBytes]byte][]string
	// starts is a quick test of whether any needle ever began with a byte.
	starts [256]bool
}

// Learn adds a secret, and each line of it: lists of recovery codes are echoed one by one.
func (r *Redactor) Learn(secret string) {
	if utf8.RuneCountInString(secret) < MinSecretLength {
		return
	}
	quoted, _ := json.Marshal(secret) // a string always encodes
	forms := []string{
		secret, html.EscapeString(secret), string(quoted[1 : len(quoted)-1]),
		strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(secret),
	}
	for line := range strings.Lines(secret) {
		if utf8.RuneCountInString(strings.TrimSpace(line)) >= MinSecretLength {
			forms = append(forms, line)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, form := range slices.Compact(forms[:min(len(forms), 64)]) {
		// A secret that looks URL-encoded is decoded along with the text around it.
		for layers := range layersIn(form) + 1 {
			r.addInPieces(string(squeeze(nil, form, layers, nil)))
		}
	}
}

func (r *Redactor) addInPieces(needle string) {
	const maxPieces = 32
	for piece := 0; len(needle) > maxNeedleBytes && piece < maxPieces; piece++ {
		r.add(needle[:maxNeedleBytes])
		// The last piece overlaps the one before, so that it is never short.
		needle = needle[min(maxNeedleBytes, len(needle)-maxNeedleBytes):]
	}
	if len(needle) >= headBytes {
		r.add(needle[:min(len(needle), maxNeedleBytes)])
	}
}

func (r *Redactor) add(needle string) {
	head := headOf(needle)
	if slices.Contains(r.byHead[head], needle) {
		at := slices.Index(r.needles, needle)
		r.needles = append(slices.Delete(r.needles, at, at+1), strings.Clone(needle))
		return
	}
	if r.byHead == nil {
		r.byHead = map[[headBytes]byte][]string{}
	}
	needle = strings.Clone(needle)
	r.needles, r.byHead[head], r.starts[head[0]] = append(r.needles, needle), append(r.byHead[head], needle), true
	if len(r.needles) > maxNeedles {
		oldest := r.needles[0]
		r.needles, head = r.needles[1:], headOf(oldest)
		if r.byHead[head] = slices.DeleteFunc(r.byHead[head], func(n string) bool { return n == oldest }); len(r.byHead[head]) == 0 {
			delete(r.byHead, head)
		}
	}
}

func headOf(needle string) (head [headBytes]byte) {
	copy(head[:], needle)
	return head
}

// Redact replaces each secret in text with Withheld. Call it before cutting a
// text to length: half a secret is not recognised.
func (r *Redactor) Redact(text string) string {
	spans := r.Find(text)
	if len(spans) == 0 {
		return text
	}
	var redacted strings.Builder
	done := 0
	for _, span := range spans {
		redacted.WriteString(text[done:span.Start])
		redacted.WriteString(Withheld)
		done = span.End
	}
	redacted.WriteString(text[done:])
	return redacted.String()
}

// Find returns the parts of text that Redact would replace, in order and apart.
func (r *Redactor) Find(text string) []Span {
	r.mu.RLock()
	defer r.mu.RUnlock()
	var spans []Span
	for layers := range layersIn(text) + 1 {
		spans = append(append(spans, cardSpans(text, layers)...), r.learntSpans(text, layers)...)
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

func (r *Redactor) learntSpans(text string, layers int) []Span {
	if len(r.needles) == 0 {
		return nil
	}
	var spans, from []Span
	squeezed := squeeze(make([]byte, 0, 256), text, layers, nil)
	for i := 0; i+headBytes <= len(squeezed); i++ {
		if !r.starts[squeezed[i]] {
			continue
		}
		for _, needle := range r.byHead[[headBytes]byte(squeezed[i:])] {
			end := i + len(needle)
			if end > len(squeezed) || string(squeezed[i:end]) != needle {
				continue
			}
			if from == nil {
				squeeze(nil, text, layers, &from)
			}
			spans = append(spans, Span{from[i].Start, from[end-1].End})
		}
	}
	return spans
}
