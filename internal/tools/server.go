// Package tools declares Polder's tools to MCP clients and carries their calls
// to a session. It holds no policy.
package tools

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"polder/internal/session"
	"polder/internal/version"
)

const callMethod = "tools/call"

type turnKey struct{}

// NewServer returns an MCP server for one session. queued, which may be nil, is
// called once each call has its place in the session's queue.
func NewServer(s *session.Session, queued func()) *mcp.Server {
	server := mcp.NewServer(
		&mcp.Implementation{Name: "polder", Title: "Polder", Version: version.String()},
		&mcp.ServerOptions{Instructions: instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}},
	)
	for _, d := range catalog() {
		server.AddTool(d.tool(), d.handle)
	}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == callMethod {
				turn := s.Queue()
				defer turn.End()
				ctx = context.WithValue(ctx, turnKey{}, turn)
				if queued != nil {
					queued()
				}
			}
			return next(ctx, method, request)
		}
	})
	return server
}

func (d declaration) tool() *mcp.Tool {
	effect := session.EffectOf(d.name)
	hints := &mcp.ToolAnnotations{Title: d.title, ReadOnlyHint: effect == session.Reads}
	if effect != session.Reads {
		hints.DestructiveHint = new(effect == session.Changes)
	}
	if d.name == "status" {
		hints.OpenWorldHint = new(false)
	}
	return &mcp.Tool{Name: d.name, Description: d.description, InputSchema: objectSchema(d.arguments), Annotations: hints}
}

func (d declaration) handle(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	request := session.Request{Tool: d.name}
	request.Args, request.Invalid = decode(d, call.Params.Arguments)
	offerElicitation(&request, call)
	result := ctx.Value(turnKey{}).(*session.Turn).Call(ctx, request)
	if result.Form != nil {
		return &mcp.CallToolResult{RequestState: result.Form.State, InputRequests: mcp.InputRequestMap{formID: approvalForm(result.Form.Text)}}, nil
	}
	content := []mcp.Content{&mcp.TextContent{Text: result.Text}}
	if result.Image != nil {
		content = append(content, &mcp.ImageContent{Data: result.Image, MIMEType: "image/png"})
	}
	return &mcp.CallToolResult{Content: content, IsError: result.IsError}, nil
}
