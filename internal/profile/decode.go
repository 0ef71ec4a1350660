package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"polder/internal/refusal"
	"polder/internal/textedit"
)

// setting is one field of Profile or of a section of it.
type setting struct {
	key      string
	optional bool // left out of the file when zero
	value    reflect.Value
}

func (s setting) isSection() bool { return s.value.Kind() == reflect.Struct }

func settings(section reflect.Value) []setting {
	all := make([]setting, section.NumField())
	for i := range all {
		key, _, optional := strings.Cut(section.Type().Field(i).Tag.Get("json"), ",")
		all[i] = setting{key, optional, section.Field(i)}
	}
	return all
}

// Parse reads and validates the content of a profile. Errors name path.
func Parse(path string, data []byte) (*Profile, error) {
	text := bytes.TrimPrefix(data, []byte(textedit.ByteOrderMark))
	p := Default()
	root, err := decodeOver(p, text)
	if err == nil {
		err = complete(p, root)
	}
	if err != nil {
		return nil, placeFault(path, text, err)
	}
	return p, nil
}

func placeFault(path string, text []byte, err error) error {
	line := 1
	if f, ok := errors.AsType[*fault](err); ok {
		line = lineOf(text, f.at)
	}
	return refusal.New(refusal.ProfileInvalid, "%s, line %d: %v", path, line, err).
		WithFix("Correct that line; polder-profile(5) describes every key.")
}

// decodeOver replaces the settings of p that the text names.
func decodeOver(p *Profile, text []byte) (*node, error) {
	root, err := parseTree(text)
	if err != nil {
		return nil, err
	}
	// The version comes first: a later format's keys are not typing mistakes.
	if v := root.child("schema_version"); v != nil && string(text[v.start:v.end]) != "1" {
		return nil, faultAt(v.start, "schema_version is %.20s, and this Polder reads only the number %d", text[v.start:v.end], SchemaVersion)
	}
	return root, decodeSection(text, root, reflect.ValueOf(p).Elem(), "")
}

func decodeSection(text []byte, object *node, section reflect.Value, prefix string) error {
	known := settings(section)
	for _, member := range object.children {
		name := prefix + member.key
		i := slices.IndexFunc(known, func(s setting) bool { return s.key == member.key })
		if i < 0 {
			return faultAt(member.keyAt, "unknown key %.60q%s", name, suggestKey(member.key))
		}
		if first := object.child(member.key); first != member {
			return faultAt(member.keyAt, "repeated key %q, first on line %d", name, lineOf(text, first.keyAt))
		}
		var err error
		switch s := known[i]; {
		case s.isSection() && text[member.start] != '{':
			err = faultAt(member.start, "%s must be an object in braces", name)
		case s.isSection():
			err = decodeSection(text, member, s.value, name+".")
		case s.value.Kind() == reflect.Slice:
			err = decodeList(text, member, s.value, name)
		default:
			err = decodeValue(text, member, s.value, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func decodeList(text []byte, array *node, list reflect.Value, name string) error {
	if text[array.start] != '[' {
		return faultAt(array.start, "%s must be a list in square brackets", name)
	}
	list.SetZero()
	list.Grow(len(array.children))
	list.SetLen(len(array.children))
	for i, item := range array.children {
		if err := decodeValue(text, item, list.Index(i), "an entry of "+name); err != nil {
			return err
		}
	}
	return nil
}

func decodeValue(text []byte, n *node, value reflect.Value, name string) error {
	raw := text[n.start:n.end]
	err := json.Unmarshal(raw, value.Addr().Interface())
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped || string(raw) == "null" {
		return faultAt(n.start, "%s must be %s", name, describe(value.Kind()))
	}
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return faultAt(n.start, "%s: %s", name, strings.TrimRight(refused.Message+". "+refused.Fix, ". "))
	}
	if err != nil {
		return faultAt(n.start, "%s: %v", name, err)
	}
	return nil
}

func describe(kind reflect.Kind) string {
	switch kind {
	case reflect.Int:
		return "a whole number, without quotes"
	case reflect.Bool:
		return "true or false, without quotes"
	default:
		return "a text in double quotes"
	}
}

// suggestKey finds the setting that was meant by a key in another case or
// spelling, in the singular, or in the wrong section.
func suggestKey(typed string) string {
	plain := strings.NewReplacer("_", "", "-", "", " ", "", "s", "")
	wanted := plain.Replace(strings.ToLower(typed))
	for _, key := range Keys() {
		for part := range strings.SplitSeq(key, ".") {
			if plain.Replace(part) == wanted {
				return " (did you mean " + key[:strings.Index(key, part)+len(part)] + "?)"
			}
		}
	}
	return ""
}
