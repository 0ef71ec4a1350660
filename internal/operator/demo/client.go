package demo

import (
	"context"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"polder/internal/operator/console"
	"polder/internal/refusal"
)

// arguments are those of the tools that the demo calls.
type arguments struct {
	URL           string         `json:"url,omitempty"`
	Mark          int            `json:"mark,omitempty"`
	Text          string         `json:"text,omitempty"`
	CredentialRef *credentialRef `json:"credential_ref,omitempty"`
	Fields        []arguments    `json:"fields,omitempty"`
	Intent        string         `json:"intent,omitempty"`
}

type credentialRef struct {
	Key string `json:"key"`
}

// result is what a model gets from a call.
type result struct {
	text  string
	image []byte
	// refused is empty if the call succeeded.
	refused refusal.Code
}

// mark returns the number of the first control with a name, or zero, which the server refuses.
func (r result) mark(name string) int {
	found := regexp.MustCompile(`\[(\d+)\] \w+ "` + regexp.QuoteMeta(name) + `"`).FindStringSubmatch(r.text)
	if found == nil {
		return 0
	}
	number, _ := strconv.Atoi(found[1])
	return number
}

// call makes a call, and prints it and its result as the model sees them.
func (s *stage) call(ctx context.Context, tool string, args arguments) (result, error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return result{}, err
	}
	s.Out.Line("   %s %s", s.Out.Paint(console.Bold, "> "+tool), strings.TrimSuffix(string(encoded), "{}"))
	answer, err := s.client.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return result{}, err
	}
	var r result
	for _, content := range answer.Content {
		switch block := content.(type) {
		case *mcp.TextContent:
			r.text = block.Text
		case *mcp.ImageContent:
			r.image = block.Data
		}
	}
	style := console.Dim
	if answer.IsError {
		code, _, _ := strings.Cut(strings.TrimPrefix(r.text, "refused "), ":")
		r.refused, style = refusal.Code(code), console.Yellow
	}
	for line := range strings.SplitSeq(r.text, "\n") {
		s.Out.Line("     %s", s.Out.Paint(style, line))
	}
	if strings.Contains(r.text, s.shop.password) {
		return r, wrong("the password reached the model")
	}
	return r, nil
}

// expect is call for a step with one right end: a refusal's code, or "" for success.
func (s *stage) expect(ctx context.Context, want refusal.Code, tool string, args arguments) (result, error) {
	r, err := s.call(ctx, tool, args)
	if err == nil && r.refused != want {
		err = wrong("%s did not end as it should", tool)
	}
	return r, err
}

func wrong(format string, args ...any) error {
	return refusal.New(refusal.InternalError, "the demo failed: "+format, args...).WithFix("The last result above tells more.").WithCommand("polder check")
}

func (s *stage) step(title string) {
	if s.steps++; s.steps > 1 {
		s.Out.Line("")
	}
	s.Out.Line("%s", s.Out.Paint(console.Bold, strconv.Itoa(s.steps)+". "+title))
}

func (s *stage) proven(format string, args ...any) {
	s.Out.Line("   "+s.Out.Paint(console.Green, "✓")+" "+format, args...)
}
