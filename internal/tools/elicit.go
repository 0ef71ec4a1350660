package tools

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"polder/internal/session"
)

const (
	formID = "approval"
	// From this version of the protocol on, a server asks by returning a form from the call.
	formsByRetrySince = "2026-07-28"
)

// offerElicitation tells the session how this client can show a question, if it can.
func offerElicitation(request *session.Request, call *mcp.CallToolRequest) {
	capabilities := call.ClientCapabilities()
	if capabilities == nil || capabilities.Elicitation == nil || (capabilities.Elicitation.Form == nil && capabilities.Elicitation.URL != nil) {
		return
	}
	if call.ProtocolVersion() < formsByRetrySince {
		request.Elicit = func(ctx context.Context, text string) (bool, error) {
			answer, err := call.Session.Elicit(ctx, approvalForm(text))
			return err == nil && approves(answer), err
		}
		return
	}
	request.FormsByRetry = true
	if answer, ok := call.Params.InputResponses[formID].(*mcp.ElicitResult); ok {
		request.Filled = &session.FilledForm{State: call.Params.RequestState, Approved: approves(answer)}
	}
}

// approvalForm has a required box: some clients accept an empty form by themselves.
func approvalForm(text string) *mcp.ElicitParams {
	return &mcp.ElicitParams{Message: text, RequestedSchema: objectSchema([]argument{boolean("approve", "Approve").needed()})}
}

func approves(answer *mcp.ElicitResult) bool {
	return answer.Action == "accept" && answer.Content["approve"] == true
}
