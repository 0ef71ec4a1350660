package profile

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"polder/internal/textedit"
)

const indent = "  "

// render writes a whole section, with every setting spelt out.
func render(section reflect.Value, margin string) string {
	var members []string
	for _, s := range settings(section) {
		if !s.omitted() {
			members = append(members, margin+indent+s.member(margin+indent))
		}
	}
	return "{\n" + strings.Join(members, ",\n") + "\n" + margin + "}"
}

func (s setting) omitted() bool { return s.optional && s.value.IsZero() }

func (s setting) member(margin string) string { return `"` + s.key + `": ` + s.text(margin) }

func (s setting) text(margin string) string {
	if s.isSection() {
		return render(s.value, margin)
	}
	if s.value.Kind() == reflect.Slice && s.value.Len() == 0 {
		return "[]"
	}
	return textedit.JSON(s.value.Interface(), margin, indent)
}

// rewrite returns data with the settings that differ between before and after
// replaced. Every other byte stays as the operator wrote it.
func rewrite(data []byte, before, after *Profile) ([]byte, error) {
	text := bytes.TrimPrefix(data, []byte(textedit.ByteOrderMark))
	mark := data[:len(data)-len(text)]
	for _, c := range changes(reflect.ValueOf(*before), reflect.ValueOf(*after), nil) {
		root, err := parseTree(text)
		if err != nil {
			return nil, err
		}
		text = apply(text, root, c)
	}
	return slices.Concat(mark, text), nil
}

// change is the way from the top of the file to a setting that has changed.
type change []setting

func changes(before, after reflect.Value, way change) []change {
	var all []change
	old := settings(before)
	for i, s := range settings(after) {
		here := append(slices.Clone(way), s)
		if s.isSection() {
			all = append(all, changes(old[i].value, s.value, here)...)
		} else if s.text("") != old[i].text("") {
			all = append(all, here)
		}
	}
	return all
}

func apply(text []byte, object *node, c change) []byte {
	s := c[0]
	switch member := object.child(s.key); {
	case member == nil && len(object.children) == 0:
		return splice(text, object.start+1, object.start+1, s.member(textedit.MarginAt(text, object.start)))
	case member == nil:
		last := object.children[len(object.children)-1]
		margin := textedit.MarginAt(text, last.keyAt)
		return splice(text, last.end, last.end, ",\n"+margin+s.member(margin))
	case len(c) > 1:
		return apply(text, member, c[1:])
	case s.omitted():
		return remove(text, object, member)
	default:
		return splice(text, member.start, member.end, s.text(textedit.MarginAt(text, member.keyAt)))
	}
}

// remove takes a member out, with the comma that joined it to a neighbour.
func remove(text []byte, object, member *node) []byte {
	switch i := slices.Index(object.children, member); {
	case i > 0:
		return splice(text, object.children[i-1].end, member.end, "")
	case len(object.children) > 1:
		return splice(text, member.keyAt, object.children[1].keyAt, "")
	default:
		return splice(text, member.keyAt, member.end, "")
	}
}

func splice(text []byte, from, to int, replacement string) []byte {
	return slices.Concat(text[:from], textedit.WithLineEndsOf(text, replacement), text[to:])
}
