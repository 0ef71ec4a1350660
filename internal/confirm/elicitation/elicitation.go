// Package elicitation asks through the MCP client. Some clients answer such
// forms by themselves, so it works only if the operator declared theirs safe.
package elicitation

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"polder/internal/confirm"
)

// Channel asks through Elicit, which is nil without that declaration.
type Channel struct{ Elicit confirm.Elicit }

// Probe implements confirm.Channel.
func (c Channel) Probe(context.Context) error {
	if c.Elicit == nil {
		return errors.New("it needs a client that supports it, and declarations.client_does_not_auto_confirm")
	}
	return nil
}

// Show implements confirm.Channel. The form's one box gives the narrowest grant.
func (c Channel) Show(ctx context.Context, p confirm.Prompt, _ func()) (confirm.Outcome, error) {
	lines := append([]string{p.Title, ""}, p.Lines()...)
	if len(p.Grants) > 1 {
		lines = append(lines, "", p.Grants[0].Label+"?")
	}
	approved, err := c.Elicit(ctx, withoutMarkdown(strings.Join(lines, "\n")))
	switch {
	case ctx.Err() != nil:
		return confirm.Withdrawn, nil
	case err != nil:
		return "", fmt.Errorf("the client did not ask: %w", err)
	case approved:
		return p.Grants[0].Outcome, nil
	}
	return confirm.Refused, nil
}

// withoutMarkdown swaps in look-alikes for what could hide text or load an
// image in a client that renders the message.
func withoutMarkdown(text string) string {
	return strings.NewReplacer("<", "‹", ">", "›", "[", "⟦", "]", "⟧", "`", "'", "~~", "~ ~").Replace(text)
}
