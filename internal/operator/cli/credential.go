package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"polder/internal/credential"
	"polder/internal/operator/console"
	"polder/internal/origin"
	"polder/internal/profile"
	"polder/internal/refusal"
	"polder/internal/vault"
)

// credentialStore is the credentials of the profile, or of one HTTP session.
type credentialStore struct {
	profile *profile.Profile
	vault   *vault.Vault
	session string
}

func (s credentialStore) dir() string { return s.vault.Credentials() }

// flag selects this store in a suggested command. It is empty or ends in a space.
func (s credentialStore) flag() string {
	if s.session == "" {
		return ""
	}
	return "--session " + s.session + " "
}

// defineCredentials declares --session, and returns what opens the store that it names.
func defineCredentials(flags *pflag.FlagSet) func(*env) (credentialStore, error) {
	session := flags.String("session", "", "use the credentials of the HTTP session `NAME`")
	return func(e *env) (credentialStore, error) {
		p, v, err := e.openVault()
		if err != nil || !flags.Changed("session") {
			return credentialStore{profile: p, vault: v}, err
		}
		if err := vault.CheckSessionName(*session); err != nil {
			return credentialStore{}, err
		}
		if !slices.Contains(e.knownSessions(), *session) {
			return credentialStore{}, refusal.New(refusal.InvalidArguments, "there is no session named %s", *session).
				WithFix("Use the name of one that exists, or add it first.").WithCommand("polder session list")
		}
		v, err = v.Session(*session)
		return credentialStore{p, v, *session}, err
	}
}

func credentialAddCommand() command {
	return command{
		name:    "credential add",
		args:    "NAME",
		summary: "Store a sign-in that the model can use but not see",
		detail: "It asks for the values. Without a terminal it reads them from standard input:\n" +
			"a line for the user name, one for the password and, with --with-totp, one for\n" +
			"the seed. An empty line leaves that value out.",
		define: func(flags *pflag.FlagSet) action {
			origins := flags.StringArray("origin", nil, "type it only on this exact `ORIGIN`; required, and may be repeated")
			withTOTP := flags.Bool("with-totp", false, "also ask for the seed of its one-time codes")
			open := defineCredentials(flags)
			return func(e *env, args []string) error {
				if len(*origins) == 0 {
					return usagef("credential add needs --origin, such as --origin https://shop.example")
				}
				store, err := open(e)
				if err != nil {
					return err
				}
				return e.addCredential(store, args[0], *origins, *withTOTP)
			}
		},
	}
}

func (e *env) addCredential(store credentialStore, name string, typedOrigins []string, withTOTP bool) error {
	// Nobody should type a password only to learn that the command was wrong.
	if err := credential.CheckName(name); err != nil {
		return err
	}
	if names, _ := credential.Names(store.dir()); slices.Contains(names, name) {
		return credential.Taken(name)
	}
	sites, err := e.exactOrigins(typedOrigins)
	if err != nil {
		return err
	}
	c, err := e.readCredential(withTOTP)
	if err != nil {
		return err
	}
	c.Origins = sites
	// The vault may have closed while the prompt waited.
	if err := vault.Verify(store.vault.SecretsDir()); err != nil {
		return err
	}
	if err := credential.Create(store.dir(), name, c); err != nil {
		return err
	}
	e.say("Stored %s: %s for %s.", name, joined(c.Keys(), ", "), joined(c.Origins, " "))
	for _, site := range sites {
		if store.session == "" && store.profile.Rules().Access(site) == origin.Unlisted {
			e.next("polder sites allow " + site.String())
			break
		}
	}
	return nil
}

func (e *env) exactOrigins(typed []string) ([]origin.Origin, error) {
	var sites []origin.Origin
	for _, text := range typed {
		guess, err := origin.GuessPattern(text)
		if err != nil {
			return nil, err
		}
		site := guess.Pattern.Origin()
		if guess.Pattern.IsWildcard() {
			return nil, refusal.New(refusal.InvalidArguments, "a credential is bound to exact origins, not to a wildcard").
				WithFix("Give the origin of the sign-in page; repeat --origin if there are several.")
		}
		if guess.AssumedScheme || guess.Trimmed {
			e.note("took the origin %s.", site)
		}
		if site.Scheme == "http" && !site.IsLocal() {
			e.note("%s is not encrypted, so what is typed there crosses the network in clear.", site)
		}
		if !slices.Contains(sites, site) {
			sites = append(sites, site)
		}
	}
	return sites, nil
}

func joined[T any](items []T, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, separator)
}

func credentialListCommand() command {
	return command{
		name:    "credential list",
		summary: "Show the credentials, without their values",
		define: func(flags *pflag.FlagSet) action {
			open := defineCredentials(flags)
			return func(e *env, _ []string) error {
				store, err := open(e)
				if err != nil {
					return err
				}
				return e.listCredentials(store)
			}
		},
	}
}

func (e *env) listCredentials(store credentialStore) error {
	names, err := credential.Names(store.dir())
	if err != nil {
		return err
	}
	if len(names) == 0 {
		e.say("No credential is stored yet.")
		e.next("polder credential add " + store.flag() + "NAME --origin https://example.org")
		return nil
	}
	table := tabwriter.NewWriter(e.out, 0, 0, 2, ' ', 0)
	for _, name := range names {
		c, err := credential.Read(store.dir(), name)
		if cause := errors.Unwrap(err); cause != nil {
			fmt.Fprintf(table, "%s\tunusable\t%s\n", name, e.out.Paint(console.Red, cause.Error()))
		} else if err == nil {
			fmt.Fprintf(table, "%s\t%s\t%s\n", name, joined(c.Keys(), ", "), joined(c.Origins, " "))
		}
	}
	return table.Flush()
}

func credentialRemoveCommand() command {
	return command{
		name:     "credential remove",
		args:     "NAME",
		summary:  "Delete a credential",
		complete: (*env).knownCredentials,
		define: func(flags *pflag.FlagSet) action {
			open := defineCredentials(flags)
			return func(e *env, args []string) error {
				store, err := open(e)
				if err != nil {
					return err
				}
				err = credential.Remove(store.dir(), args[0])
				if refusal.Is(err, refusal.CredentialNotBound) {
					return refusal.From(err).WithCommand("%s", strings.TrimSpace("polder credential list "+store.flag()))
				}
				if err == nil {
					e.say("Removed %s.", args[0])
				}
				return err
			}
		},
	}
}
