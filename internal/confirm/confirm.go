// Package confirm defines the questions that only the operator can answer, and
// what a channel that shows them must do. Package ask puts them.
package confirm

import (
	"context"

	"polder/internal/gate"
)

// Kind says what the operator is asked to decide.
type Kind string

// The kinds of question.
const (
	// LockedAction is a payment, a deletion or a change of a secret.
	LockedAction Kind = "locked_action"
	// EachChange is any change on a site listed in confirm_each_change.
	EachChange Kind = "each_change"
	// ForeignForm is a form that would send a credential to another origin.
	ForeignForm Kind = "foreign_form"
	// NewSite is an origin in no list, under the discovery policy.
	NewSite Kind = "new_site"
	// MoreActions and MorePages lift a limit that the session has reached.
	MoreActions Kind = "more_actions"
	MorePages   Kind = "more_pages"
	// HandOver stays up while the operator works in a tab. Approved means "I am
	// done"; any other answer from the operator ends the hand-over too.
	HandOver Kind = "hand_over"
	// Trial is the harmless question of `polder confirm-test`.
	Trial Kind = "trial"
)

// Question holds the facts to show. Texts may be of any length and content:
// they are cleaned, cut and escaped on the way to the screen.
type Question struct {
	Kind Kind
	// Session names the HTTP session that asks, and is empty on stdio.
	Session string
	Origin  string
	// Tool is the name of the tool that makes the gesture, and Key the key of press_key.
	Tool, Key string
	Category  gate.Category
	Reasons   []gate.Reason

	// Label, Row, Context, Choice, SendsTo and Amounts are the page's words. For
	// handle_dialog, Label is the dialog's message; for drag, Choice is where it ends.
	// Context is the dialog or heading that the control stands in.
	Label, Row, Context, Choice, SendsTo string
	Amounts                              []string

	// ModelText is the model's words: a summary, an intent or the reason for a hand-over.
	ModelText string
	// Count is how many more actions or pages an approval allows.
	Count int
}

// Outcome is how a question ended.
type Outcome string

// The outcomes. Only Approved and Always allow anything.
const (
	// Approved allows one gesture or, for NewSite, the site until the server stops.
	Approved Outcome = "approved"
	// ApprovedBefore is journaled for a dialog that the approval of its gesture covers. No channel gives it.
	ApprovedBefore Outcome = "approved_before"
	// Always adds the site to the profile. Only NewSite offers it.
	Always  Outcome = "always"
	Refused Outcome = "refused"
	Expired Outcome = "expired"
	// Withdrawn means that the caller's context ended first.
	Withdrawn Outcome = "withdrawn"
	// Unavailable means that no channel could show the question.
	Unavailable Outcome = "unavailable"
)

// Answer is the end of a question.
type Answer struct {
	Outcome Outcome
	// Channel showed the question. It is empty if none did.
	Channel string
	// Why says, for Unavailable, what stopped each channel.
	Why string
}

// Elicit shows text in the MCP client, with one required boolean, and reports
// whether the client sent it back as true. It must return when ctx ends.
type Elicit func(ctx context.Context, text string) (approved bool, err error)
