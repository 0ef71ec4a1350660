package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"polder/internal/operator/check"
	"polder/internal/operator/console"
	"polder/internal/operator/sites"
	"polder/internal/origin"
	"polder/internal/profile"
	"polder/internal/refusal"
	"polder/internal/shell"
)

func sitesListCommand() command {
	return command{
		name:    "sites list",
		summary: "Show the site rules",
		define:  withSites(func(e *env, store siteStore, _ []string) error { return e.listSites(store) }),
	}
}

func sitesAllowCommand() command {
	return command{
		name:    "sites allow",
		args:    "ORIGIN...",
		summary: "Let the model use sites",
		detail: "An ORIGIN is like https://shop.example, or 'https://*.shop.example' for its\n" +
			"subdomains. To drop --confirm-each-change, remove the site first.",
		complete: (*env).knownSites,
		define: func(flags *pflag.FlagSet) action {
			readOnly := flags.Bool("read-only", false, "only for reading, scrolling and following links")
			confirm := flags.Bool("confirm-each-change", false, "ask you before every change there")
			return withSites(func(e *env, store siteStore, args []string) error {
				if *readOnly && *confirm {
					return usagef("--read-only admits no change, so it cannot go with --confirm-each-change")
				}
				return e.editSites(store, args, func(l *sites.Lists, site origin.Pattern) (string, error) {
					return l.Allow(site, *readOnly, *confirm), nil
				})
			})(flags)
		},
	}
}

func sitesDenyCommand() command {
	return command{
		name:     "sites deny",
		args:     "ORIGIN...",
		summary:  "Refuse sites and their subdomains, despite other rules",
		complete: (*env).knownSites,
		define: withSites(func(e *env, store siteStore, args []string) error {
			return e.editSites(store, args, func(l *sites.Lists, site origin.Pattern) (string, error) { return l.Deny(site), nil })
		}),
	}
}

func sitesRemoveCommand() command {
	return command{
		name:     "sites remove",
		args:     "ORIGIN...",
		summary:  "Take sites out of every list",
		complete: (*env).knownSites,
		define: withSites(func(e *env, store siteStore, args []string) error {
			return e.editSites(store, args, (*sites.Lists).Remove)
		}),
	}
}

func sitesPolicyCommand() command {
	var modes []string
	for _, policy := range profile.Policies() {
		modes = append(modes, string(policy))
	}
	return command{
		name:     "sites policy",
		args:     "MODE",
		summary:  "Set the rule for other sites: strict, discovery, open",
		detail:   "A site that is in no list is refused under strict, asked about under discovery,\nand admitted under open if it is public.",
		complete: func(*env) []string { return modes },
		define: withSites(func(e *env, store siteStore, args []string) error {
			if !slices.Contains(modes, args[0]) {
				return usagef("MODE must be one of %s", strings.Join(modes, ", "))
			}
			policy := origin.Policy(args[0])
			if err := store.update(func(l *sites.Lists) error { l.Policy = policy; return nil }); err != nil {
				return err
			}
			e.say("%s", sites.DescribePolicy(policy))
			return nil
		}),
	}
}

func sitesManagedPolicyCommand() command {
	return command{
		name:    "sites managed-policy",
		summary: "Print the rules as a Chromium policy file",
		detail: "Installed in /etc/chromium/policies/managed/, it binds every tab of every\n" +
			"profile on the machine. It is meant for a container or a machine set aside.",
		define: func(flags *pflag.FlagSet) action {
			all := flags.Bool("all-sessions", false, "also admit the sites of every HTTP session")
			return withSites(func(e *env, store siteStore, _ []string) error {
				if *all && store.flag != "" {
					return usagef("--all-sessions cannot go with --session")
				}
				lists, err := store.load()
				if err == nil && *all {
					lists.Rules, err = e.rulesOfAll()
				}
				if err != nil {
					return err
				}
				if lists.Policy != origin.Strict {
					e.note("under the %s policy the file holds only the denials.", lists.Policy)
				}
				return e.printJSON(sites.Managed(lists.Rules))
			})(flags)
		},
	}
}

func (e *env) listSites(store siteStore) error {
	l, err := store.load()
	if err != nil {
		return err
	}
	e.say("%s", sites.DescribePolicy(l.Policy))
	for _, list := range []struct {
		label   string
		style   console.Style
		entries []origin.Pattern
	}{
		{"allowed  ", console.Green, l.Allowed}, {"read-only", console.Yellow, l.ReadOnly},
		{"confirm  ", console.Yellow, l.ConfirmEachChange}, {"denied   ", console.Red, l.Denied},
	} {
		for _, site := range list.entries {
			whose := ""
			if list.style == console.Red && slices.Contains(store.inherited, site) {
				whose = " (by the profile)"
			}
			e.say("%s  %s%s", e.out.Paint(list.style, list.label), site, whose)
		}
	}
	if l.AdmitsNone() {
		e.say("No site is allowed yet.")
		e.next("polder sites allow " + store.flag + "https://example.org")
	}
	return nil
}

// editSites applies edit to every site typed, or to none.
func (e *env) editSites(store siteStore, typed []string, edit func(*sites.Lists, origin.Pattern) (string, error)) error {
	guesses := make([]origin.Guess, len(typed))
	for i, text := range typed {
		var err error
		if guesses[i], err = origin.GuessPattern(text); err != nil {
			// It is named by its place, since a pasted address can hold a password.
			if refused := refusal.From(err); len(typed) > 1 {
				refused.Message = fmt.Sprintf("site %d of %d: %s, so nothing was changed", i+1, len(typed), refused.Message)
			}
			return err
		}
	}
	var results []string
	var after sites.Lists
	var wasShut bool
	err := store.update(func(l *sites.Lists) error {
		wasShut = l.AdmitsNone()
		for _, guess := range guesses {
			result, err := edit(l, guess.Pattern)
			if err != nil {
				return err
			}
			results = append(results, result)
		}
		after = *l
		return nil
	})
	if err != nil {
		return err
	}
	for i, guess := range guesses {
		e.say("%s", results[i])
		e.adviseOnSite(store, after, guess)
	}
	if wasShut && !after.AdmitsNone() && store.flag == "" {
		home, _ := os.UserHomeDir()
		if registered, register := check.Clients(home); len(registered) == 0 {
			e.next(register)
		}
	}
	return nil
}

func (e *env) adviseOnSite(store siteStore, l sites.Lists, guess origin.Guess) {
	site := guess.Pattern
	if guess.Trimmed {
		e.note("a rule covers a whole origin, so the rest of the address was left out.")
	}
	if !l.Admits(site) {
		return
	}
	if guess.AssumedScheme {
		e.note("took %s; write http:// in full if the site has no https.", site.Origin().Scheme)
	}
	if rule, _, overruled := (sites.Lists{Rules: origin.Rules{Denied: store.inherited}}).Overruling(site); overruled {
		e.note("the profile denies %s, for every session. To lift that: %s", rule, e.withProfile("polder sites remove "+shell.Quote(rule.String())))
	} else if rule, list, overruled := l.Overruling(site); overruled {
		e.note("the %s entry %s beats this one. To lift it: %s", list, rule,
			e.withProfile("polder sites remove "+store.flag+shell.Quote(rule.String())))
	} else if twin, missing := l.MissingTwin(site); missing {
		flags := store.flag
		if slices.Contains(l.ReadOnly, site) {
			flags += "--read-only "
		} else if slices.Contains(l.ConfirmEachChange, site) {
			flags += "--confirm-each-change "
		}
		e.note("%s is a separate site. If this one sends you there: %s", twin, e.withProfile("polder sites allow "+flags+twin.String()))
	}
}
