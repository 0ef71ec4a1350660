// Package sites edits site rules as an operator means them, and says what an
// edit leaves in the way.
package sites

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"polder/internal/origin"
	"polder/internal/refusal"
)

// Lists are the site rules of a profile or of a session.
type Lists struct {
	origin.Rules
	ConfirmEachChange []origin.Pattern
}

// All returns the entries of every list.
func (l Lists) All() []origin.Pattern {
	return slices.Concat(l.Allowed, l.ReadOnly, l.ConfirmEachChange, l.Denied)
}

// Admits reports whether site is itself an allowed or read-only entry.
func (l Lists) Admits(site origin.Pattern) bool {
	return slices.Contains(l.Allowed, site) || slices.Contains(l.ReadOnly, site)
}

// AdmitsNone reports whether the rules refuse every site.
func (l Lists) AdmitsNone() bool {
	return l.Policy == origin.Strict && len(l.Allowed)+len(l.ReadOnly) == 0
}

// Allow admits a site, and returns a sentence on how it now stands. It never
// takes away a confirmation: only Remove does.
func (l *Lists) Allow(site origin.Pattern, readOnly, confirm bool) string {
	set(&l.Allowed, site, !readOnly)
	set(&l.ReadOnly, site, readOnly)
	var was string
	if set(&l.Denied, site, false) {
		was = " It was denied."
	}
	if confirm {
		set(&l.ConfirmEachChange, site, true)
	}
	switch {
	case readOnly:
		return fmt.Sprintf("Allowed %s, for reading only.%s", site, was)
	case slices.Contains(l.ConfirmEachChange, site):
		return fmt.Sprintf("Allowed %s, asking before each change.%s", site, was)
	}
	return fmt.Sprintf("Allowed %s.%s", site, was)
}

// Deny refuses a site, and returns a sentence on what that covers.
func (l *Lists) Deny(site origin.Pattern) string {
	set(&l.Allowed, site, false)
	set(&l.ReadOnly, site, false)
	set(&l.Denied, site, true)
	if site.IsWildcard() {
		return fmt.Sprintf("Denied %s, on every scheme and port.", site)
	}
	return fmt.Sprintf("Denied %s and its subdomains, on every scheme and port.", site)
}

// Remove takes a site out of every list, and returns a sentence on how it now
// stands. It refuses a site that is in none, which is most likely mistyped.
func (l *Lists) Remove(site origin.Pattern) (string, error) {
	if !slices.Contains(l.All(), site) {
		return "", refusal.New(refusal.InvalidArguments, "%s is in no list, so nothing was removed", site).
			WithFix("Name an entry exactly as it is listed.").WithCommand("polder sites list")
	}
	for _, list := range []*[]origin.Pattern{&l.Allowed, &l.ReadOnly, &l.Denied, &l.ConfirmEachChange} {
		set(list, site, false)
	}
	if !site.IsWildcard() && l.Access(site.Origin()).Readable() {
		return fmt.Sprintf("Removed %s. A wildcard or the open policy still admits it; deny it to keep it out.", site), nil
	}
	return fmt.Sprintf("Removed %s.", site), nil
}

// set puts site in the list or takes it out, and reports whether it was there.
func set(list *[]origin.Pattern, site origin.Pattern, present bool) (was bool) {
	was = slices.Contains(*list, site)
	if present && !was {
		*list = append(*list, site)
	} else if !present {
		*list = slices.DeleteFunc(*list, func(p origin.Pattern) bool { return p == site })
	}
	return was
}

// sample returns an origin that the entry matches.
func sample(site origin.Pattern) origin.Origin {
	o := site.Origin()
	if site.IsWildcard() {
		o.Host = "any-subdomain." + o.Host
	}
	return o
}

// Overruling returns the stricter entry that beats an admitted site, and the
// name of its list.
func (l Lists) Overruling(site origin.Pattern) (rule origin.Pattern, list string, found bool) {
	for _, denied := range l.Denied {
		if denied.Denies(sample(site)) {
			return denied, "denied", true
		}
	}
	for _, readOnly := range l.ReadOnly {
		if !slices.Contains(l.ReadOnly, site) && readOnly.Restricts(sample(site)) {
			return readOnly, "read-only", true
		}
	}
	return origin.Pattern{}, "", false
}

// MissingTwin returns the same site with or without "www.", or a wildcard's
// bare domain, if the rules refuse it. Most sites redirect one to the other.
func (l Lists) MissingTwin(site origin.Pattern) (origin.Origin, bool) {
	twin := site.Origin()
	bare, hasWWW := strings.CutPrefix(twin.Host, "www.")
	if domain, err := publicsuffix.EffectiveTLDPlusOne(bare); err != nil || domain != bare || twin.IsLocal() {
		return origin.Origin{}, false
	}
	if twin.Host = bare; !hasWWW && !site.IsWildcard() {
		twin.Host = "www." + bare
	}
	return twin, l.Access(twin) == origin.Unlisted
}

// DescribePolicy says in a sentence what a policy does.
func DescribePolicy(policy origin.Policy) string {
	switch policy {
	case origin.Discovery:
		return "Policy discovery: you are asked about a site that is in no list."
	case origin.Open:
		return "Policy open: every public site is allowed unless it is denied; local ones must be listed."
	default:
		return "Policy strict: a site that is in no list is refused."
	}
}
