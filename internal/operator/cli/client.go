package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"

	"polder/internal/operator/clients"
	"polder/internal/operator/console"
	"polder/internal/refusal"
)

const genericClient = "generic"

func clientNames(*env) (names []string) {
	for _, c := range clients.All("") {
		names = append(names, c.Name)
	}
	return names
}

func homeDir() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", refusal.New(refusal.NotConfigured, "HOME is not set, so the clients' settings cannot be found").WithFix("Set HOME.")
	}
	return home, nil
}

func findClient(name string) (clients.Client, error) {
	i := slices.Index(clientNames(nil), strings.ToLower(name))
	if i < 0 {
		return clients.Client{}, usagef("NAME must be one of %s; for any other client, use: polder client print %s",
			strings.Join(clientNames(nil), ", "), genericClient)
	}
	home, err := homeDir()
	return clients.All(home)[i], err
}

func (e *env) serverCommand() (clients.Server, error) {
	path, err := e.profilePath()
	if err != nil {
		return clients.Server{}, err
	}
	home, _ := os.UserHomeDir() // without it, the profile is named
	return clients.Locate(home, path)
}

func namesDetail() string { return "NAME is one of " + strings.Join(clientNames(nil), ", ") + "." }

func clientAddCommand() command {
	return command{
		name:     "client add",
		args:     "NAME",
		summary:  "Register the server with an MCP client",
		detail:   namesDetail() + "\nOther settings, and an entry that exists, are left alone.",
		complete: clientNames,
		define:   withoutFlags(func(e *env, args []string) error { return e.addClient(args[0]) }),
	}
}

func (e *env) addClient(name string) error {
	c, err := findClient(name)
	if err != nil {
		return err
	}
	server, err := e.serverCommand()
	if err != nil {
		return err
	}
	installed := c.Installed()
	var existing *clients.Entry
	err = e.err.Progress("Registering with "+c.Title, func() (err error) {
		existing, err = c.Add(e.ctx, server)
		return err
	})
	switch {
	case err != nil:
		return err
	case existing == nil:
		e.say("Added Polder to %s, in %s.", c.Title, c.File())
	case existing.Server.String() == server.String():
		e.say("%s already knows Polder.", c.Title)
		return nil
	case existing.Server.IsPolder():
		e.say("%s already knows Polder, as %s. That was left alone.", c.Title, console.Plain(existing.Server.String()))
		e.note("to make it %s: %s", server, e.withProfile("polder client remove "+c.Name+" && polder client add "+c.Name))
		return nil
	default:
		e.say("%s already has an entry named polder, in %s. That was left alone.", c.Title, existing.File)
		return nil
	}
	if !installed {
		e.note("%s does not seem to be installed; it will find the entry once it is.", c.Title)
	}
	e.say("%s", strings.TrimSpace("Restart it if it is running. "+c.Advice))
	if p, err := e.loadProfile(); refusal.Is(err, refusal.NotConfigured) {
		e.next("polder start")
	} else if err == nil && !p.AdmitsAnySite() {
		e.next("polder sites allow https://example.org")
	}
	return nil
}

func clientRemoveCommand() command {
	return command{
		name:     "client remove",
		args:     "NAME",
		summary:  "Take Polder's entry out of a client's settings",
		detail:   namesDetail(),
		complete: clientNames,
		define: withoutFlags(func(e *env, args []string) error {
			c, err := findClient(args[0])
			if err != nil {
				return err
			}
			var removed *clients.Entry
			err = e.err.Progress("Removing from "+c.Title, func() (err error) {
				removed, err = c.Remove(e.ctx)
				return err
			})
			switch {
			case err != nil:
			case removed == nil:
				e.say("%s has no entry for Polder.", c.Title)
			default:
				e.say("Removed Polder from %s, in %s.", c.Title, removed.File)
			}
			return err
		}),
	}
}

func clientPrintCommand() command {
	return command{
		name:     "client print",
		args:     "NAME",
		summary:  "Print a client's entry instead of adding it",
		detail:   namesDetail() + "\nThe name generic gives an mcpServers block for any other client.",
		complete: func(e *env) []string { return append(clientNames(e), genericClient) },
		define: withoutFlags(func(e *env, args []string) error {
			block := clients.Generic
			var file string
			if args[0] != genericClient {
				c, err := findClient(args[0])
				if err != nil {
					return err
				}
				block, file = c.Block, c.File()
			}
			server, err := e.serverCommand()
			if err != nil {
				return err
			}
			if file != "" {
				e.note("this goes into %s.", file)
			}
			_, err = fmt.Fprint(e.out, block(server))
			return err
		}),
	}
}

func clientListCommand() command {
	return command{
		name:    "client list",
		summary: "Show the clients, and which of them know Polder",
		define: withoutFlags(func(e *env, _ []string) error {
			home, err := homeDir()
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(e.out, 0, 0, 2, ' ', 0)
			for _, c := range clients.All(home) {
				style, state := describeClient(c)
				fmt.Fprintf(table, "%s\t%s\t%s\n", c.Name, c.Title, e.out.Paint(style, console.Plain(state)))
			}
			return table.Flush()
		}),
	}
}

func describeClient(c clients.Client) (console.Style, string) {
	entry, err := c.Find()
	switch {
	case err != nil:
		return console.Red, refusal.From(err).Message
	case entry == nil && c.Installed():
		return console.Yellow, "not registered"
	case entry == nil:
		return console.Dim, "not installed"
	case !entry.Server.IsPolder():
		return console.Yellow, "has an entry of your own named polder"
	}
	if _, err := exec.LookPath(entry.Server.Command); err != nil && !errors.Is(err, exec.ErrDot) {
		return console.Red, "registered, but " + entry.Server.Command + " is gone; remove it and add it again"
	}
	return console.Green, "registered: " + entry.Server.String()
}
