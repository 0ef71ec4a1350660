package session

import (
	"context"
	"strings"
	"time"
	"unicode/utf16"

	"polder/internal/credential"
	"polder/internal/gesture"
	"polder/internal/origin"
	"polder/internal/refusal"
	"polder/internal/sensitive"
)

// typesCredential declares a step as typing a value from the vault.
func (c *call) typesCredential(s *step, ref CredentialRef) error {
	if err := s.suits(ref.Key); err != nil {
		return err
	}
	// A sandboxed frame has a site's address without being that site.
	site := s.site
	if s.target.Document.Sandboxed {
		site = origin.Origin{}
	}
	value, err := credential.Resolve(c.vault.Credentials(), ref.Name, site, ref.Key, time.Now())
	if err != nil {
		return err
	}
	// A page could show the part that fitted, and a line break could send its form.
	limit := s.target.Field.MaxLength
	if strings.ContainsAny(value.Text, "\r\n") || limit > 1 && len(utf16.Encode([]rune(value.Text))) > limit {
		return notAccepted(s, "cannot take the credential whole, so nothing was typed").WithFix("Call hand_over so that the operator types it.")
	}
	s.foreignForm = foreignTarget(s.target.FormTargets, site)
	s.do = func(ctx context.Context) error {
		c.entry.Credential = strings.TrimSpace(c.entry.Credential + " " + value.Name + ":" + string(ref.Key))
		if ref.Key != credential.Username {
			c.reader.Secrets.Keep(value.Text)
		}
		if err := s.target.Reach(ctx); err != nil {
			return err
		}
		if accepted, err := s.target.TypeSecret(ctx, value.Text, ref.Key == credential.Password); err != nil || accepted {
			return err
		}
		return notAccepted(s, "did not take the credential whole").WithFix("Call hand_over so that the operator types it.")
	}
	return nil
}

// suits refuses a field in which a page would show or keep a value that is meant for another kind.
func (s *step) suits(key credential.Key) error {
	field := s.target.Field
	fits := s.target.Entry == gesture.Text && field != nil
	var wanted string
	switch key {
	case credential.Password:
		fits, wanted = fits && (field.Type == "password" || field.WasPassword), "a password input"
	case credential.TOTP:
		fits, wanted = fits && s.secret == sensitive.OneTimeCode, "a field for a one-time code"
	default:
		fits, wanted = fits && field.Type != "password" && !field.WasPassword, "a text field"
	}
	if fits {
		return nil
	}
	return refusal.New(refusal.UnsupportedElement, "%s is not %s, so nothing was typed", s.name(), wanted).
		WithFix("Use the mark of the right field, or call hand_over.")
}

// foreignTarget returns the first address that would carry a form away from its site.
func foreignTarget(addresses []string, site origin.Origin) string {
	for _, address := range addresses {
		if to, _ := origin.Parse(address); to != site && !strings.HasPrefix(address, "javascript:") && !strings.HasPrefix(address, "about:") {
			return address
		}
	}
	return ""
}
