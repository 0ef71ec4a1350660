package cli

import (
	"slices"

	"github.com/spf13/pflag"

	"polder/internal/operator/sites"
	"polder/internal/profile"
)

// siteStore is where a set of site rules is kept.
type siteStore struct {
	load   func() (sites.Lists, error)
	update func(change func(*sites.Lists) error) error
	// flag selects this store in a suggested command. It is empty or ends in a space.
	flag string
}

// withSites is the define of a command that works on site rules.
func withSites(run func(e *env, store siteStore, args []string) error) func(*pflag.FlagSet) action {
	return func(*pflag.FlagSet) action {
		return func(e *env, args []string) error {
			path, err := e.profilePath()
			if err != nil {
				return err
			}
			return run(e, profileSites(path), args)
		}
	}
}

func profileSites(path string) siteStore {
	listsOf := func(p *profile.Profile) sites.Lists {
		return sites.Lists{Rules: p.Rules(), ConfirmEachChange: p.ConfirmEachChange}
	}
	return siteStore{
		load: func() (sites.Lists, error) {
			p, err := profile.Load(path)
			if err != nil {
				return sites.Lists{}, err
			}
			return listsOf(p), nil
		},
		update: func(change func(*sites.Lists) error) error {
			return profile.Update(path, func(p *profile.Profile) error {
				l := listsOf(p)
				err := change(&l)
				p.OriginPolicy, p.AllowedOrigins, p.ReadOnlyOrigins = l.Policy, l.Allowed, l.ReadOnly
				p.DeniedOrigins, p.ConfirmEachChange = l.Denied, l.ConfirmEachChange
				return err
			})
		},
	}
}

// knownSites lists the profile's entries, for completion.
func (e *env) knownSites() []string {
	p, err := e.loadProfile()
	if err != nil {
		return nil
	}
	var known []string
	for _, site := range (sites.Lists{Rules: p.Rules(), ConfirmEachChange: p.ConfirmEachChange}).All() {
		known = append(known, site.String())
	}
	slices.Sort(known)
	return slices.Compact(known)
}
