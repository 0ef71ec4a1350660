package cli

import (
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/pflag"

	"polder/internal/operator/console"
	"polder/internal/profile"
	"polder/internal/sessionstore"
)

// withSessions is the define of a command that works on the HTTP sessions.
func withSessions(run func(e *env, p *profile.Profile, store sessionstore.Store, args []string) error) func(*pflag.FlagSet) action {
	return withoutFlags(func(e *env, args []string) error {
		p, v, err := e.openVault()
		if err != nil {
			return err
		}
		return run(e, p, sessionstore.In(v), args)
	})
}

func sessionAddCommand() command {
	return command{
		name:    "session add",
		args:    "NAME",
		summary: "Add a session for polder-mcp --http, and print its token",
		detail: "The token is printed once, alone on standard output. The session has sites,\n" +
			"credentials, files and cookies of its own, and starts with none.",
		define: func(flags *pflag.FlagSet) action {
			shared := flags.Bool("shared-profile", false, "use the cookies of the browser's own profile; one session at most")
			return withSessions(func(e *env, _ *profile.Profile, store sessionstore.Store, args []string) error {
				token, err := store.Add(args[0], *shared)
				if err != nil {
					return err
				}
				e.printToken("Added "+args[0]+".", token)
				e.err.Line("Next: %s", e.err.Paint(console.Bold, e.withProfile("polder sites allow --session "+args[0]+" https://example.org")))
				return nil
			})(flags)
		},
	}
}

func sessionRenewCommand() command {
	return command{
		name:     "session renew",
		args:     "NAME",
		summary:  "Give a session a new token, and end the old one",
		detail:   "The session keeps its sites, credentials, files and cookies. Its tabs close.",
		complete: (*env).knownSessions,
		define: withSessions(func(e *env, _ *profile.Profile, store sessionstore.Store, args []string) error {
			token, err := store.Renew(args[0])
			if err == nil {
				e.printToken("The old token of "+args[0]+" has ended.", token)
			}
			return err
		}),
	}
}

func (e *env) printToken(done, token string) {
	e.say("%s", token)
	e.err.Line("%s Keep this token: it cannot be shown again.", done)
}

func sessionRemoveCommand() command {
	return command{
		name:     "session remove",
		args:     "NAME",
		summary:  "End a session's token, and delete all that the session holds",
		detail:   "Its sites, credentials, downloads, uploads and cookies go; its journal lines\nstay. To end only the token, use polder session renew.",
		complete: (*env).knownSessions,
		define: withSessions(func(e *env, _ *profile.Profile, store sessionstore.Store, args []string) error {
			if err := store.Remove(args[0]); err != nil {
				return err
			}
			e.say("Removed %s, with its token, sites, credentials, files and cookies.", args[0])
			return nil
		}),
	}
}

func sessionListCommand() command {
	return command{
		name:    "session list",
		summary: "Show the HTTP sessions",
		define: withSessions(func(e *env, p *profile.Profile, store sessionstore.Store, _ []string) error {
			records, err := store.List()
			if len(records) == 0 && err == nil {
				e.say("There is no session.")
				e.next("polder session add NAME")
				return nil
			}
			table := tabwriter.NewWriter(e.out, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "NAME\tCOOKIES\tPOLICY\tSITES\tTOKEN ISSUED")
			for _, record := range records {
				cookies, rules := "own", "unreadable\t-"
				if record.SharedProfile {
					cookies = "shared profile"
				}
				if s, unread := p.LoadSession(store.RulesPath(record.Name)); unread == nil {
					rules = fmt.Sprint(s.OriginPolicy, "\t", len(s.AllowedOrigins)+len(s.ReadOnlyOrigins))
				} else if err == nil {
					err = unread
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", record.Name, cookies, rules, record.Issued.Local().Format(time.DateTime))
			}
			_ = table.Flush()
			return err
		}),
	}
}
