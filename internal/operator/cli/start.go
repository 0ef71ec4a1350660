package cli

import (
	"github.com/spf13/pflag"

	"polder/internal/operator/launcher"
	"polder/internal/operator/volume"
	"polder/internal/profile"
	"polder/internal/refusal"
)

func startCommand() command {
	return command{
		name:    "start",
		args:    browserArgs,
		summary: "Do whichever of create, open and browser is still needed",
		detail:  "It also clears up whatever a crash left.",
		define: func(flags *pflag.FlagSet) action {
			create, browser := defineCreate(flags), defineBrowser(flags)
			return func(e *env, _ []string) error {
				if err := create.check(); err != nil {
					return err
				}
				if err := completeBrowser(browser, flags); err != nil {
					return err
				}
				return e.exclusively(true, func() error { return e.start(create, *browser) })
			}
		},
	}
}

func (e *env) start(create *createOptions, browser launcher.Options) error {
	if err := e.startVault(create, browser); err != nil {
		return err
	}
	if err := e.browser(browser); err != nil {
		return err
	}
	p, err := e.loadProfile()
	if err == nil && !browser.SignIn && !p.AdmitsAnySite() {
		e.next("polder sites allow https://example.org")
	}
	return err
}

func (e *env) startVault(o *createOptions, browser launcher.Options) error {
	p, err := e.loadProfile()
	if refusal.Is(err, refusal.NotConfigured) {
		// Nobody should choose a password only to learn that there is no browser.
		first := profile.Browser{Family: o.family}
		if first.Family == "" {
			first.Family = preferredFamily()
		}
		if err := launcher.Check(first, browser); err != nil {
			return err
		}
		return e.create(o)
	}
	if err != nil {
		return err
	}
	place := volumeOf(p)
	placeGiven := o.place != volume.Volume{}
	switch {
	case place.IsTemporary() && !isLive(p):
		// A trial that crashed goes on as a trial; one that was closed is over.
		if place.Exists() && !placeGiven && o.password.File == "" {
			e.note("the temporary vault was lost with its gocryptfs process; making another.")
			o.temporary = true
		}
		return e.create(o)
	case o.temporary && !place.IsTemporary(), placeGiven && (o.place != place || !place.Exists()):
		return e.create(o)
	case o.family != "" && o.family != p.Browser.Family:
		e.note("--browser counts only for a new vault; the profile's browser.family is %s.", p.Browser.Family)
	}
	return e.open(p, *o.password)
}
