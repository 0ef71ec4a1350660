package cli

import (
	"slices"

	"github.com/spf13/pflag"

	"polder/internal/operator/sites"
	"polder/internal/origin"
	"polder/internal/profile"
	"polder/internal/sessionstore"
)

// siteStore is where a set of site rules is kept.
type siteStore struct {
	load   func() (sites.Lists, error)
	update func(change func(*sites.Lists) error) error
	// flag selects this store in a suggested command. It is empty or ends in a space.
	flag string
	// inherited holds the profile's denials, which load includes and update cannot change.
	inherited []origin.Pattern
}

// withSites is the define of a command that works on site rules.
func withSites(run func(e *env, store siteStore, args []string) error) func(*pflag.FlagSet) action {
	return func(flags *pflag.FlagSet) action {
		session := flags.String("session", "", "use the rules of the HTTP session `NAME`")
		return func(e *env, args []string) error {
			store, err := e.profileSites()
			if flags.Changed("session") {
				store, err = e.sessionSites(*session)
			}
			if err != nil {
				return err
			}
			return run(e, store, args)
		}
	}
}

func (e *env) profileSites() (siteStore, error) {
	path, err := e.profilePath()
	return sitesIn(path, profile.Load, profile.Update), err
}

func (e *env) sessionSites(name string) (siteStore, error) {
	p, v, err := e.openVault()
	if err != nil {
		return siteStore{}, err
	}
	sessions := sessionstore.In(v)
	_, err = sessions.Get(name)
	store := sitesIn(sessions.RulesPath(name), p.InForceFor, p.UpdateSession)
	store.flag, store.inherited = "--session "+name+" ", p.DeniedOrigins
	return store, err
}

// rulesOfAll admits what the profile or any HTTP session does.
func (e *env) rulesOfAll() (origin.Rules, error) {
	p, v, err := e.openVault()
	if err != nil {
		return origin.Rules{}, err
	}
	sessions := sessionstore.In(v)
	records, err := sessions.List()
	var theirs []origin.Rules
	for _, record := range records {
		s, err := p.LoadSession(sessions.RulesPath(record.Name))
		if err != nil {
			return origin.Rules{}, err
		}
		theirs = append(theirs, s.Rules())
	}
	return sites.Union(p.Rules(), theirs...), err
}

func sitesIn(path string, load func(string) (*profile.Profile, error), update func(string, func(*profile.Profile) error) error) siteStore {
	listsOf := func(p *profile.Profile) sites.Lists {
		return sites.Lists{Rules: p.Rules(), ConfirmEachChange: p.ConfirmEachChange}
	}
	return siteStore{
		load: func() (sites.Lists, error) {
			p, err := load(path)
			if err != nil {
				return sites.Lists{}, err
			}
			return listsOf(p), nil
		},
		update: func(change func(*sites.Lists) error) error {
			return update(path, func(p *profile.Profile) error {
				l := listsOf(p)
				err := change(&l)
				p.OriginPolicy, p.AllowedOrigins, p.ReadOnlyOrigins = l.Policy, l.Allowed, l.ReadOnly
				p.DeniedOrigins, p.ConfirmEachChange = l.Denied, l.ConfirmEachChange
				return err
			})
		},
	}
}

// knownSites lists the entries of the profile, or of the session on the line, for completion.
func (e *env) knownSites() []string {
	store, err := e.profileSites()
	if name, _ := e.completing.GetString("session"); name != "" {
		store, err = e.sessionSites(name)
	}
	if err != nil {
		return nil
	}
	lists, _ := store.load()
	var known []string
	for _, site := range lists.All() {
		known = append(known, site.String())
	}
	slices.Sort(known)
	return slices.Compact(known)
}
