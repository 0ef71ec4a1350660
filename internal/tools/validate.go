package tools

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"polder/internal/refusal"
	"polder/internal/session"
)

// decode checks a call's arguments against its declaration. The library's own
// errors quote the value, which may be a secret, so each is worded here.
func decode(d declaration, raw json.RawMessage) (args session.Args, err error) {
	if len(raw) == 0 {
		raw = json.RawMessage("null")
	}
	checked, err := checkObject("", d.arguments, raw)
	if err == nil {
		err = json.Unmarshal(checked, &args)
	}
	if err != nil {
		return session.Args{}, refusal.New(refusal.InvalidArguments, "%w, so nothing was done", err).WithFix("%s", d.usage())
	}
	return args, nil
}

func (d declaration) usage() string {
	if len(d.arguments) == 0 {
		return d.name + " takes no arguments."
	}
	return d.name + " takes " + strings.Join(namesOf(d.arguments), ", ") + "."
}

var plainName = regexp.MustCompile(`^[A-Za-z_]{1,24}$`)

// checkObject returns an object without its null members, which some clients send for what is left out.
func checkObject(path string, members []argument, raw json.RawMessage) (json.RawMessage, error) {
	var given map[string]json.RawMessage
	if json.Unmarshal(raw, &given) != nil {
		return nil, fmt.Errorf("%s must be an object", orArguments(path))
	}
	maps.DeleteFunc(given, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if slices.ContainsFunc(members, func(member argument) bool { return member.name == name }) {
			continue
		}
		if !plainName.MatchString(name) {
			name = "one of the names"
		}
		return nil, fmt.Errorf("%s%s is not an argument", path, name)
	}
	for _, member := range members {
		value, isGiven := given[member.name]
		if !isGiven && member.required {
			return nil, fmt.Errorf("%s%s is missing", path, member.name)
		}
		if !isGiven {
			continue
		}
		var err error
		if given[member.name], err = member.check(path+member.name, value); err != nil {
			return nil, err
		}
	}
	return json.Marshal(given)
}

func orArguments(path string) string {
	if path == "" {
		return "the arguments"
	}
	return strings.TrimSuffix(path, ".")
}

func (a argument) check(path string, raw json.RawMessage) (json.RawMessage, error) {
	switch a.schema.Type {
	case "object":
		return checkObject(path+".", a.members, raw)
	case "array":
		var items []json.RawMessage
		if json.Unmarshal(raw, &items) != nil || len(items) < *a.schema.MinItems || len(items) > *a.schema.MaxItems {
			return nil, fmt.Errorf("%s must be a list of %d to %d objects", path, *a.schema.MinItems, *a.schema.MaxItems)
		}
		for i, item := range items {
			var err error
			if items[i], err = checkObject(fmt.Sprintf("%s[%d].", path, i), a.members, item); err != nil {
				return nil, err
			}
		}
		return json.Marshal(items)
	}
	resolved, err := a.schema.Resolve(nil)
	if err != nil {
		return nil, err
	}
	var value any
	if json.Unmarshal(raw, &value) != nil || resolved.Validate(value) != nil {
		return nil, fmt.Errorf("%s must be %s", path, expectation(a.schema))
	}
	if text, isText := value.(string); isText && len(text) > a.longest {
		return nil, fmt.Errorf("%s is longer than %d bytes", path, a.longest)
	}
	if number, isNumber := value.(float64); isNumber && math.Abs(number) > math.MaxInt32 {
		return nil, fmt.Errorf("%s is too large", path)
	}
	// This writes 3.0 as 3.
	return json.Marshal(value)
}

func expectation(schema *jsonschema.Schema) string {
	kind := map[string]string{"string": "a string", "boolean": "true or false", "integer": "a whole number", "number": "a number"}[schema.Type]
	switch {
	case schema.Enum != nil:
		return "one of " + strings.ReplaceAll(strings.Trim(fmt.Sprint(schema.Enum), "[]"), " ", ", ")
	case schema.Maximum != nil:
		return fmt.Sprintf("%s from %g to %g", kind, *schema.Minimum, *schema.Maximum)
	case schema.Minimum != nil:
		return fmt.Sprintf("%s from %g up", kind, *schema.Minimum)
	}
	return kind
}
