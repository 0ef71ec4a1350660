package gesture

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/mafredri/cdp/protocol/input"

	"polder/internal/devtools"
)

// composing is the key that input methods report. Pages that watch for keys hear
// that something was typed, and no shortcut matches it.
var composing = Key{Name: "Process", code: 229}

var backspace = Key{Name: "Backspace", code: keyCodes["Backspace"]}

const (
	// maxTypedLines is the most that are typed into a text area. The browser lays
	// it out again for each, so of a longer text only the last character is typed.
	maxTypedLines = 40
	// suggestionMS is how long a field's suggestions are waited for.
	suggestionMS = 700
)

// Held is what a control holds.
type Held struct {
	Value   string
	Checked bool
}

// ReadBack returns what the target holds now.
func (t *Target) ReadBack(ctx context.Context) (Held, error) {
	var held Held
	err := t.Document.CallUnlessLeaving(ctx, &held, "readBack", t.Control.Node)
	return held, err
}

// Type replaces the value of a text field or editor.
func (t *Target) Type(ctx context.Context, text string) error {
	if t.Control.Is("code") {
		return t.replaceCode(ctx, text)
	}
	head, rest := "", text
	if t.Entry == Text && strings.Count(text, "\n") > maxTypedLines {
		_, size := utf8.DecodeLastRuneInString(text)
		head, rest = text[:len(text)-size], text[len(text)-size:]
	}
	if err := t.Document.Call(ctx, nil, "beginTyping", t.judged(), head); err != nil {
		return err
	}
	tab := t.Document.Tab
	var sent []*devtools.Pending
	switch {
	case text == "" && t.Control.Value != "":
		sent = backspace.send(tab)
	case text != "":
		sent = []*devtools.Pending{
			tab.Start("Input.dispatchKeyEvent", composing.event("rawKeyDown")),
			tab.Start("Input.insertText", input.NewInsertTextArgs(rest)),
			tab.Start("Input.dispatchKeyEvent", composing.event("keyUp")),
		}
	}
	d, err := t.endGuard(ctx, awaitAll(ctx, tab, sent...))
	if err != nil || d.Completed {
		return err
	}
	// The page took the focus away, and the guard stopped the text.
	var typed bool
	if err := t.Document.Call(ctx, &typed, "typeAtOnce", t.Control.Node, text); err != nil || typed {
		return err
	}
	return &Blocked{Obstacle: Evasive}
}

// replaceCode selects by key, since a code editor keeps its text outside the DOM.
func (t *Target) replaceCode(ctx context.Context, text string) error {
	if err := t.Press(ctx, Key{Name: "a", code: 'A', modifiers: control}); err != nil {
		return err
	}
	if text == "" {
		if err := t.Press(ctx, backspace); err != nil {
			return err
		}
	}
	return t.Document.Call(ctx, nil, "pasteCode", t.Control.Node, text)
}

// TypeKeys replaces a field's value key by key, for masks that take nothing else.
func (t *Target) TypeKeys(ctx context.Context, text string) error {
	if err := t.Document.Call(ctx, nil, "beginTyping", t.judged(), ""); err != nil {
		return err
	}
	err := t.Press(ctx, backspace)
	for _, character := range text {
		if key, unknown := ParseKey(string(character)); err == nil && unknown == nil {
			err = t.Press(ctx, key)
		}
	}
	return err
}

// Finish lets the page act on a value that was typed: it sends the change event, or waits for suggestions.
func (t *Target) Finish(ctx context.Context) (suggests bool, err error) {
	err = t.Document.CallUnlessLeaving(ctx, nil, "commit", t.Control.Node)
	if err == nil {
		err = t.Document.CallUnlessLeaving(ctx, &suggests, "awaitSuggestions", t.Control.Node, suggestionMS)
	}
	if interrupted(t.Document.Tab, err) {
		return false, nil
	}
	return suggests, err
}

// setValue runs a page script that gives a control a value. A page that answers with a dialog has taken it.
func (t *Target) setValue(ctx context.Context, script string, args ...any) (accepted bool, err error) {
	err = t.Document.Call(ctx, &accepted, script, args...)
	if refusedByDialog(err) {
		return true, nil
	}
	return accepted, err
}

// TypeSecret types inside the field's own document, in one task. Input events
// go to whichever frame has the focus, and another origin's frame can take it.
func (t *Target) TypeSecret(ctx context.Context, secret string, password bool) (accepted bool, err error) {
	return t.setValue(ctx, "typeSecret", t.Control.Node, secret, password)
}

// Pick sets a date, time, range or colour. It returns false, with nothing changed, for a value that is not one.
func (t *Target) Pick(ctx context.Context, text string) (accepted bool, err error) {
	return t.setValue(ctx, "setPicked", t.Control.Node, text)
}

// Option is the outcome of a search in a list.
type Option struct {
	// Node is zero if nothing matched; Labels then holds what there is.
	Node   int `json:"id"`
	Label  string
	Labels []string
}

// FindOption looks among the options that can be chosen now.
func (t *Target) FindOption(ctx context.Context, wanted string) (Option, error) {
	var option Option
	err := t.Document.Call(ctx, &option, "findOption", t.Control.Node, wanted)
	return option, err
}

// SearchField returns the node of the field in which the open list is searched, or zero.
func (t *Target) SearchField(ctx context.Context) (node int, err error) {
	err = t.Document.Call(ctx, &node, "searchFieldOf", t.Control.Node)
	return node, err
}

// Choose picks an option of a native list; in a multiple one, it toggles it.
func (t *Target) Choose(ctx context.Context, option Option) (accepted bool, err error) {
	return t.setValue(ctx, "chooseOption", t.judged(), option.Node)
}
