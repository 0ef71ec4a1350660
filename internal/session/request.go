package session

import (
	"encoding/json"

	"polder/internal/confirm"
	"polder/internal/credential"
	"polder/internal/reply"
)

// Request is one call of a tool.
type Request struct {
	Tool string
	Args Args
	// Invalid is the refusal of arguments that did not fit the tool's schema.
	Invalid error

	// Elicit is set if the client can be asked while a call waits. FormsByRetry is
	// set instead if it takes a form as a call's result, and repeats the call with Filled.
	Elicit       confirm.Elicit
	FormsByRetry bool
	Filled       *FilledForm
}

// Result is a call's reply or, if Form is set, a question for the client to show first.
type Result struct {
	reply.Result
	Form *Form
}

// Form is a question that goes to the operator through the client.
type Form struct {
	// State ties the answer to the question.
	State, Text string

	answer chan bool
}

// FilledForm is the client's answer to a Form.
type FilledForm struct {
	State    string
	Approved bool
}

// Args holds the arguments of every tool. polder-tools(7) explains them.
type Args struct {
	TabID      string `json:"tab_id"`
	SnapshotID string `json:"snapshot_id"`
	Intent     string `json:"intent"`

	URL     string `json:"url"`
	History string `json:"history"`

	Image    *bool  `json:"image"`
	Scope    string `json:"scope"`
	Region   string `json:"region"`
	Contains string `json:"contains"`
	Cursor   string `json:"cursor"`

	Field
	Fields []Field `json:"fields"`
	ToMark int     `json:"to_mark"`

	Count          int    `json:"count"`
	Button         string `json:"button"`
	IntentCategory string `json:"intent_category"`
	Summary        string `json:"summary"`

	Option string `json:"option"`
	Key    string `json:"key"`
	Name   string `json:"name"`
	Accept bool   `json:"accept"`

	MoreFiles []Upload `json:"more_files"`

	DX float64 `json:"dx"`
	DY float64 `json:"dy"`
	To string  `json:"to"`

	For      string  `json:"for"`
	Value    string  `json:"value"`
	Role     string  `json:"role"`
	TimeoutS float64 `json:"timeout_s"`

	Reason string `json:"reason"`
	Label  string `json:"label"`
}

// Field is a mark and what to put there.
type Field struct {
	Mark          int            `json:"mark"`
	Text          *string        `json:"text"`
	CredentialRef *CredentialRef `json:"credential_ref"`
}

// Upload names a file in the vault's uploads.
type Upload struct {
	Name string `json:"name"`
}

// CredentialRef names a value in the vault.
type CredentialRef struct {
	Key  credential.Key `json:"key"`
	Name string         `json:"name"`
}

// gesture is the same for two calls that would do the same thing, however the model words them.
func (r Request) gesture() string {
	a := r.Args
	a.TabID, a.SnapshotID, a.Intent, a.IntentCategory, a.Summary, a.Reason = "", "", "", "", "", ""
	if a.Count = max(1, a.Count); a.Button == "" {
		a.Button = "left"
	}
	encoded, _ := json.Marshal(a)
	return r.Tool + string(encoded)
}
