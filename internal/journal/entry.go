// Package journal keeps the audit trail: one JSON line for each call, each
// chained to the one before by a hash, with several processes writing at once.
//
// The chain has no key. It shows damage and careless edits; someone who can
// write in the vault can compute a new one.
package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
)

// Version is the version of the line format.
const Version = 1

// PhaseIntent marks the line that is synced before a locked gesture.
const PhaseIntent = "intent"

// The outcomes that are no error code.
const (
	// OK is that of a call that was not refused.
	OK = "ok"
	// Cancelled is that of a call that its client gave up before it acted.
	Cancelled = "cancelled"
)

// Bounds on a line. Longer texts and lists are cut, and end in an ellipsis.
const (
	MaxLine  = 64 << 10
	maxText  = 2000
	maxItems = 50
)

// Entry is what a caller has to say about a call. It never holds a secret or
// typed text.
type Entry struct {
	Operation string `json:"operation,omitempty"`
	Session   string `json:"session,omitempty"`
	Tool      string `json:"tool,omitempty"`
	// Phase is empty for a call's own line, or PhaseIntent.
	Phase   string `json:"phase,omitempty"`
	Tab     string `json:"tab,omitempty"`
	Origin  string `json:"origin,omitempty"`
	Address string `json:"address,omitempty"`
	Mark    int    `json:"mark,omitempty"`
	Role    string `json:"role,omitempty"`
	Name    string `json:"name,omitempty"`
	Intent  string `json:"intent,omitempty"`
	// Credential is "NAME:key", never a value.
	Credential string   `json:"credential,omitempty"`
	Category   string   `json:"category,omitempty"`
	Reasons    []string `json:"reasons,omitempty"`
	Channel    string   `json:"channel,omitempty"`
	Answer     string   `json:"answer,omitempty"`
	// Outcome is OK, Cancelled or an error code.
	Outcome string   `json:"outcome,omitempty"`
	Notices []string `json:"notices,omitempty"`
	// Evidence holds paths relative to the evidence directory.
	Evidence   []string `json:"evidence,omitempty"`
	DurationMS int64    `json:"duration_ms,omitempty"`
}

// Record is a line of the journal.
type Record struct {
	Version  int       `json:"v"`
	Sequence int64     `json:"seq"`
	Time     time.Time `json:"time"`
	Entry
	// TornBytes counts what a crash left between the previous record and this one.
	TornBytes int64  `json:"torn_bytes,omitempty"`
	Previous  string `json:"prev"`
	// Hash is the SHA-256 of the line's bytes before `,"hash":`.
	Hash string `json:"hash,omitempty"`
}

const (
	hashOpening = `,"hash":"`
	hashClosing = `"}`
	sealSize    = len(hashOpening) + 2*sha256.Size + len(hashClosing)
)

// seal sets the record's hash and returns its line, without a line break.
func (r *Record) seal() ([]byte, error) {
	whole := r.Entry
	for limit := maxText; ; limit /= 2 {
		r.Entry = whole.clipped(limit)
		body, err := json.Marshal(r)
		if err != nil {
			return nil, err
		}
		if body = body[:len(body)-1]; len(body)+sealSize < MaxLine {
			r.Hash = digest(body)
			return append(body, hashOpening+r.Hash+hashClosing...), nil
		}
	}
}

func digest(body []byte) string {
	sum := sha256.Sum256(body)
	return hex.EncodeToString(sum[:])
}

var (
	errUnreadable = errors.New("not a journal line")
	errAltered    = errors.New("the line does not match its hash")
)

// unseal reads a line. With errAltered, the record is what the line now says.
func unseal(line []byte) (Record, error) {
	var r Record
	if len(line) > MaxLine || json.Unmarshal(line, &r) != nil {
		return Record{}, errUnreadable
	}
	body, sealed := bytes.CutSuffix(line, []byte(hashOpening+r.Hash+hashClosing))
	if !sealed || digest(body) != r.Hash {
		return r, errAltered
	}
	return r, nil
}

func (e Entry) clipped(limit int) Entry {
	for _, text := range []*string{
		&e.Operation, &e.Session, &e.Tool, &e.Phase, &e.Tab, &e.Origin, &e.Address, &e.Role, &e.Name,
		&e.Intent, &e.Credential, &e.Category, &e.Channel, &e.Answer, &e.Outcome,
	} {
		*text = clip(*text, limit)
	}
	for _, list := range []*[]string{&e.Reasons, &e.Notices, &e.Evidence} {
		kept := slices.Clone((*list)[:min(len(*list), maxItems)])
		for i := range kept {
			kept[i] = clip(kept[i], limit)
		}
		if len(*list) > maxItems {
			kept = append(kept, "…")
		}
		*list = kept
	}
	return e
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
