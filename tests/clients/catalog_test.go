package clients

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"polder/tests/rig"
)

var update = flag.Bool("update", false, "rewrite testdata/tools.json")

// listTools returns the result of tools/list as it crosses the wire.
func listTools(t *testing.T) json.RawMessage {
	server := rig.Bare(t).Command("polder-mcp")
	stdin, _ := server.StdinPipe()
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = stdin.Close(), server.Wait() }()
	replies := json.NewDecoder(bufio.NewReader(stdout))
	var reply struct{ Result json.RawMessage }
	for _, request := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`,
	} {
		_, _ = io.WriteString(stdin, request+"\n")
		if err := replies.Decode(&reply); err != nil {
			t.Fatal(err)
		}
	}
	return reply.Result
}

func TestToolListIsSmallAndAsCommitted(t *testing.T) {
	const snapshot, most = "testdata/tools.json", 14000
	list := listTools(t)
	if t.Logf("tools/list has %d bytes", len(list)); len(list) > most {
		t.Errorf("that is more than %d", most)
	}
	var got bytes.Buffer
	_ = json.Indent(&got, append(list, '\n'), "", "  ")
	if *update {
		if err := os.WriteFile(snapshot, got.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, _ := os.ReadFile(snapshot)
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("the tools have changed; if that is meant, run go test ./tests/clients -run Committed -update\n%s", diff)
	}
}

// schema has only the keywords that every major client accepts, and one type, never a list of them.
type schema struct {
	Type, Description                    string
	Properties                           map[string]*schema
	Required, Enum                       []string
	Items                                *schema
	Minimum, Maximum, MinItems, MaxItems float64
}

func (s *schema) check(t *testing.T, path string) {
	switch {
	case !slices.Contains([]string{"object", "array", "string", "integer", "number", "boolean"}, s.Type):
		t.Errorf("%s has the type %q", path, s.Type)
	case s.Type == "object" && s.Properties == nil:
		t.Errorf("%s is an object without properties", path)
	case s.Type == "array" && s.Items == nil:
		t.Errorf("%s is an array without items", path)
	case s.Type == "array":
		s.Items.check(t, path+"[]")
	}
	for _, name := range s.Required {
		if s.Properties[name] == nil {
			t.Errorf("%s requires %s, which is not among %v", path, name, slices.Collect(maps.Keys(s.Properties)))
		}
	}
	for name, property := range s.Properties {
		property.check(t, path+"."+name)
	}
}

func TestSchemasSuitEveryMajorClient(t *testing.T) {
	var list struct {
		Tools []struct {
			Name, Description         string
			InputSchema, OutputSchema json.RawMessage
		}
	}
	if err := json.Unmarshal(listTools(t), &list); err != nil || len(list.Tools) == 0 {
		t.Fatalf("no tools: %v", err)
	}
	for _, tool := range list.Tools {
		if !regexp.MustCompile(`^[a-z_]{1,32}$`).MatchString(tool.Name) || tool.Description == "" || len(tool.Description) > 1024 || tool.OutputSchema != nil {
			t.Errorf("%s has an unusable name or description, or an output schema", tool.Name)
		}
		var input schema
		strict := json.NewDecoder(bytes.NewReader(tool.InputSchema))
		strict.DisallowUnknownFields()
		if err := strict.Decode(&input); err != nil || input.Type != "object" {
			t.Errorf("%s takes a %s: %v", tool.Name, input.Type, err)
		}
		input.check(t, tool.Name)
	}
}
