package session

import (
	"strings"

	"polder/internal/gesture"
	"polder/internal/refusal"
	"polder/internal/sensitive"
	"polder/internal/view"
)

// This file keeps gestures from editing a secret or taking it apart: a part of
// one is no longer recognised, and would be shown.

// classify notes whether a step's element is sensitive. It also learns what its
// form holds now, which the gesture may send and the next page echo.
func (c *call) classify(s *step) {
	if field := s.target.Field; field != nil {
		s.secret = c.reader.Classify(view.Ref{Document: s.target.Document.Serial, Node: s.target.Control.Node}, *field)
	}
	if form := s.target.Facts.Form; form != nil {
		for _, field := range form.Fields {
			c.reader.Learn(sensitive.Classify(field), field)
		}
	}
}

func secretRefused(s *step, consequence string) *refusal.Error {
	return refusal.New(refusal.SensitiveValueRefused, "%s is a sensitive field (%s): %s", s.name(), strings.ReplaceAll(string(s.secret), "_", " "), consequence)
}

func (c *call) holdsSecret(s *step) bool {
	return s.target.Field != nil && c.reader.HoldsSecret(*s.target.Field)
}

// checkKey refuses a key that could edit a secret, in the element or in a field inside it.
func (c *call) checkKey(s *step, key gesture.Key) error {
	if key.Name == "Tab" || key.Name == "Escape" || key.String() == "Enter" && !s.target.Multiline {
		return nil
	}
	switch {
	case s.secret != sensitive.None && s.target.Multiline:
		return secretRefused(s, "only Tab and Escape are pressed in it").WithFix("Call hand_over so that the operator edits it.")
	case s.secret != sensitive.None:
		return secretRefused(s, "only Tab, Enter and Escape are pressed in it").WithFix("Use fill with credential_ref, or call hand_over.")
	case c.holdsSecret(s):
		return refusal.New(refusal.SensitiveValueRefused, "%s has a secret in its text, so no key edits it", s.name()).
			WithFix("Replace all of it with fill, or call hand_over.")
	}
	within, err := c.reader.SecretWithin(c.ctx, s.target.Document, s.target.Control.Node)
	if within {
		return refusal.New(refusal.SensitiveValueRefused, "%s holds a sensitive field, which could get the key, so it was not pressed", s.name()).
			WithFix("Give the mark of the control itself, or use click or scroll.")
	}
	return err
}

// checkDrag also refuses any drop into text: what a page lets be dragged, such
// as a link's whole address, has not been through the exit, and a field could cut it short.
func (c *call) checkDrag(from, onto *step) error {
	for _, end := range []*step{from, onto} {
		if end.secret != sensitive.None {
			return secretRefused(end, "nothing is dragged out of it or into it")
		}
	}
	switch entry := onto.target.Entry; {
	case c.holdsSecret(from):
		return refusal.New(refusal.SensitiveValueRefused, "%s has a secret in its text, so nothing is dragged out of it", from.name())
	case c.tab.veil.drawn:
		return refusal.New(refusal.SensitiveValueRefused, "this page may show a new secret, so nothing is dragged on it").WithFix("Navigate to an address to go on.")
	case entry == gesture.Text || entry == gesture.Editor:
		return unsupported(onto, "takes text, which is never dropped in").WithFix("Use fill.")
	}
	return nil
}
