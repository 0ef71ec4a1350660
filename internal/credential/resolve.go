package credential

import (
	"slices"
	"strings"
	"time"

	"polder/internal/origin"
	"polder/internal/refusal"
)

// Value is text to type, and the name of the credential that it comes from.
type Value struct{ Name, Text string }

// String leaves the text out, so that printing a value by mistake is harmless.
func (v Value) String() string { return "a value of " + v.Name }

// Resolve returns the value to type into a field whose own frame is on site.
// Without a name, exactly one credential must hold that value for the site.
// For TOTP the value is the code at the time now, never the seed.
func Resolve(dir, name string, site origin.Origin, key Key, now time.Time) (Value, error) {
	if key != Username && key != Password && key != TOTP {
		return Value{}, refusal.New(refusal.InvalidArguments, "a credential has no such key").
			WithFix("Use username, password or totp.")
	}
	if name == "" {
		var err error
		if name, err = only(dir, site, key); err != nil {
			return Value{}, err
		}
	}
	c, err := Read(dir, name)
	switch {
	case err != nil:
		return Value{}, err
	case !slices.Contains(c.Origins, site):
		return Value{}, notBound(site, "the credential %s is not for %s, so nothing was typed", name, describe(site))
	case c.stored(key) == "":
		return Value{}, notBound(site, "the credential %s has no %s, so nothing was typed", name, key)
	case key == TOTP:
		current, err := code(c.TOTP, now)
		return Value{name, current}, err
	}
	return Value{name, c.stored(key)}, nil
}

// only returns the name of the one credential that holds key for site.
func only(dir string, site origin.Origin, key Key) (string, error) {
	names, err := Names(dir)
	if err != nil {
		return "", err
	}
	var bound []string
	var unreadable error
	for _, name := range names {
		c, err := Read(dir, name)
		if err != nil && unreadable == nil {
			unreadable = err
		}
		if slices.Contains(c.Origins, site) && c.stored(key) != "" {
			bound = append(bound, name)
		}
	}
	const maxNamed = 20
	switch {
	case len(bound) == 1:
		return bound[0], nil
	case len(bound) > 1:
		return "", refusal.New(refusal.CredentialAmbiguous, "%d credentials have a %s for %s, so nothing was typed", len(bound), key, site).
			WithFix("Give one as credential_ref.name: %s.", strings.Join(bound[:min(len(bound), maxNamed)], ", "))
	case unreadable != nil:
		// It may be the very one that was meant.
		return "", unreadable
	}
	return "", notBound(site, "no credential has a %s for %s, so nothing was typed", key, describe(site))
}

func describe(site origin.Origin) string {
	if site.IsZero() {
		return "a frame without an origin"
	}
	return site.String()
}

func notBound(site origin.Origin, format string, args ...any) error {
	err := refusal.New(refusal.CredentialNotBound, format, args...).WithFix("Call hand_over, so that the operator types it.")
	if site.IsZero() {
		return err
	}
	return err.WithFix("Call hand_over, or ask the operator to add a credential if this site is the right one.").
		WithCommand("polder credential add NAME --origin %s", site)
}
