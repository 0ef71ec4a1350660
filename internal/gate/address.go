package gate

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"polder/internal/origin"
)

// address is a link or a form's target, taken apart.
type address struct {
	// segments are those of the path, and of a fragment that holds a route.
	segments []text
	// verbs are the parameters that say what to do: the value of action=delete, the name of delete=7.
	verbs []text
	// names is true if it picks out a record, by a number or a parameter.
	names bool
	// document is the address without its fragment. It is empty unless http or https.
	document string
}

func parseAddress(written string) address {
	place, ok := origin.PlaceOf(written)
	if !ok {
		return address{}
	}
	route := place.Path
	if place.Route() != "" {
		route += "/" + place.Route()
	}
	a := address{names: place.Query != "" || strings.ContainsFunc(route, unicode.IsDigit)}
	a.document, _, _ = strings.Cut(written, "#")
	for segment := range strings.SplitSeq(route, "/") {
		if t := code(strings.TrimSuffix(segment, path.Ext(segment))); len(t) > 0 {
			a.segments = append(a.segments, t)
		}
	}
	for pair := range strings.SplitSeq(place.Query, "&") {
		if unescaped, err := url.QueryUnescape(pair); err == nil {
			pair = unescaped
		}
		a.verbs = append(a.verbs, verbOf(pair))
	}
	return a
}

// verbOf returns the part of name=value that could say what to do.
func verbOf(pair string) text {
	name, value, _ := strings.Cut(pair, "=")
	switch key := code(name); {
	case key.has(codeVerbKey):
		return code(value)
	case value == "0" || value == "false" || !key.is(0, codeDelete, codePay):
		return nil
	default:
		return key
	}
}

// mentions reports whether a segment is such a phrase, with at most one more
// word: "delete-user" counts, and the slug of an article does not.
func (a address) mentions(senses ...sense) bool {
	return slices.ContainsFunc(a.segments, func(segment text) bool { return segment.is(1, senses...) })
}

func (a address) isReading() bool {
	return slices.ContainsFunc(a.segments, func(segment text) bool { return segment.is(0, codeReading, codeManual) })
}

// onlyTells reports whether the address is that of something to read, whatever it is
// about. /articles/spring-sale/delete is not, and /docs/files/delete is.
func (a address) onlyTells() bool {
	if !a.isReading() || len(a.acts()) == 0 {
		return a.isReading()
	}
	last := len(a.segments) - 1
	followsRecord := last >= 2 && a.segments[last].is(0, codeDelete) && a.segments[last-2].is(0, codeReading)
	return !a.names && (!followsRecord || a.mentions(codeManual))
}

func (a address) isBasket() bool { return a.mentions(codeBasket) }

// acts returns the categories of what the address is named for. Only its end
// counts, since /pay/help pays nothing; a record's number may follow the verb.
func (a address) acts() []Category {
	verbs := slices.Clone(a.verbs)
	if last := a.lastWorded(); last >= 0 {
		verbs = append(verbs, a.segments[last])
		if last > 0 {
			joined := slices.Concat(a.segments[last-1], a.segments[last])
			if joined.is(0, codeDelete, codePay, codeSecret) || a.segments[last-1].is(0, codeDelete) ||
				a.segments[last].is(0, proceeds) {
				verbs = append(verbs, joined)
			}
		}
	}
	var categories []Category
	for _, verb := range verbs {
		if verb.is(1, codeDelete, deletes) && !a.isBasket() && !isTransient(verb) {
			categories = append(categories, Deletion)
		}
		if verb.is(1, codePay) && !verb.has(codeReading, codeManual, codeAside, except) {
			categories = append(categories, Payment)
		}
		if verb.is(1, codeSecret) {
			categories = append(categories, SecretChange)
		}
	}
	return categories
}

// collects reports whether a form sent there makes a payment: POST /payments.
func (a address) collects() bool {
	last := a.lastWorded()
	if last < 0 {
		return false
	}
	return a.segments[last].is(0, codePaying) ||
		last > 0 && slices.Concat(a.segments[last-1], a.segments[last]).is(0, codePaying)
}

// lastWorded returns the index of the last segment that is no record's number.
func (a address) lastWorded() int {
	for i := len(a.segments) - 1; i >= 0; i-- {
		first := a.segments[i][0]
		isNumber := strings.ContainsFunc(strings.Join(a.segments[i], ""), unicode.IsDigit)
		if !isNumber || len(first) > 2 && a.segments[i].has(codeDelete, codePay, codeSecret) {
			return i
		}
	}
	return -1
}
