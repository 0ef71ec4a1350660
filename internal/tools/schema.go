package tools

import (
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// Bounds on arguments, well above what a chore needs.
const (
	maxText   = 1 << 20
	maxPhrase = 2000
	maxURL    = 32 << 10
	maxFields = 60
	maxFiles  = 20
)

// argument is one property of a tool's input.
type argument struct {
	name     string
	schema   *jsonschema.Schema
	required bool
	// longest bounds a string in bytes. It is left out of the schema, where it would cost every model tokens.
	longest int
	// members are the properties of an object, or of an array's objects.
	members []argument
}

func text(name, description string) argument {
	return argument{name: name, schema: &jsonschema.Schema{Type: "string", Description: description}, longest: maxPhrase}
}

func choice(name, description string, values ...string) argument {
	a := text(name, description)
	for _, value := range values {
		a.schema.Enum = append(a.schema.Enum, value)
	}
	return a
}

func number(name, description string) argument {
	return argument{name: name, schema: &jsonschema.Schema{Type: "number", Description: description}}
}

func integer(name, description string) argument {
	return argument{name: name, schema: &jsonschema.Schema{Type: "integer", Description: description, Minimum: new(1.0)}}
}

func boolean(name, description string) argument {
	return argument{name: name, schema: &jsonschema.Schema{Type: "boolean", Description: description}}
}

func object(name, description string, members ...argument) argument {
	schema := objectSchema(members)
	schema.Description = description
	return argument{name: name, schema: schema, members: members}
}

func list(name string, most int, members ...argument) argument {
	schema := &jsonschema.Schema{Type: "array", Items: objectSchema(members), MinItems: new(1), MaxItems: &most}
	return argument{name: name, schema: schema, members: members}
}

func (a argument) needed() argument {
	a.required = true
	return a
}

func (a argument) upTo(bytes int) argument {
	a.longest = bytes
	return a
}

func (a argument) between(least, most float64) argument {
	a.schema.Minimum, a.schema.Maximum = &least, &most
	return a
}

func objectSchema(members []argument) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, member := range members {
		schema.Properties[member.name] = member.schema
		schema.PropertyOrder = append(schema.PropertyOrder, member.name)
		if member.required {
			schema.Required = append(schema.Required, member.name)
		}
	}
	return schema
}

func namesOf(members []argument) []string {
	return slices.Sorted(maps.Keys(objectSchema(members).Properties))
}
