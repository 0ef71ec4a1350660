package confirm

import "context"

// Prompt is a question in the operator's language, as plain text. No line holds
// a line break or an invisible character; a channel escapes it for its own markup.
type Prompt struct {
	// Title names Polder and what is asked.
	Title string
	// Facts are the server's own, and come first.
	Facts []string
	// Quotes are the page's and the model's words, under headings that say so.
	Quotes []string
	// Brief says the same as Facts and Quotes in at most six lines, for a notification.
	Brief []string
	// Refuse labels the default button, and Close a second one that does the same.
	Refuse, Close string
	// Allow labels the button that approves, where Grants are shown apart from it.
	Allow string
	// Grants are the ways to say yes, the narrowest first.
	Grants []Grant
}

// Lines returns Facts and Quotes with an empty line between them.
func (p Prompt) Lines() []string {
	lines := append([]string(nil), p.Facts...)
	if len(p.Quotes) > 0 {
		lines = append(append(lines, ""), p.Quotes...)
	}
	return lines
}

// Grant is a way to say yes.
type Grant struct {
	Outcome Outcome
	Label   string
}

// A Channel is one way to reach the operator.
type Channel interface {
	// Probe says why the channel could not show a question now. It shows nothing.
	Probe(ctx context.Context) error

	// Show displays the prompt and waits. It returns a grant's outcome only for
	// that exact answer, and Refused or Expired for any other. When ctx ends it
	// takes the prompt down and returns Withdrawn. An error means that the prompt
	// did not appear, or vanished with the program that drew it.
	//
	// A channel that can take the keyboard calls shown, perhaps more than once,
	// as near as it can tell to the moment the prompt appears.
	Show(ctx context.Context, p Prompt, shown func()) (Outcome, error)
}
