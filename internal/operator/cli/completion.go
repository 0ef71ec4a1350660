package cli

import (
	"embed"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"polder/internal/credential"
	"polder/internal/profile"
	"polder/internal/vault"
)

// The scripts know no command: they ask `polder complete` at each Tab.
//
//go:embed completion
var completionScripts embed.FS

// Answers of `polder complete` that hand over to the shell's own completion.
const (
	completeFiles = ":files"
	completeDirs  = ":dirs"
)

func completionCommand() command {
	shells := []string{"bash", "zsh", "fish"}
	return command{
		name:     "completion",
		args:     "SHELL",
		summary:  "Print the completion script for bash, zsh or fish",
		complete: func(*env) []string { return shells },
		define: withoutFlags(func(e *env, args []string) error {
			if !slices.Contains(shells, args[0]) {
				return usagef("SHELL must be one of %s", strings.Join(shells, ", "))
			}
			script, err := completionScripts.ReadFile("completion/polder." + args[0])
			if err == nil {
				_, err = e.out.Write(script)
			}
			return err
		}),
	}
}

func completeCommand() command {
	return command{
		name:    "complete",
		args:    "WORD...",
		summary: "List what the last word could become, on behalf of the completion scripts",
		hidden:  true,
		define: withoutFlags(func(e *env, args []string) error {
			typed := args[len(args)-1]
			for _, candidate := range e.candidates(args[:len(args)-1], typed) {
				if strings.HasPrefix(candidate, typed) || candidate == completeFiles || candidate == completeDirs {
					e.say("%s", candidate)
				}
			}
			return nil
		}),
	}
}

// candidates returns words, each followed by a tab and a description if it has one.
func (e *env) candidates(before []string, typed string) []string {
	words, rest := splitCommand(before)
	topic := strings.Join(words, " ")
	c, found := findCommand(topic)
	flags, _ := e.flagsOf(c)
	_ = flags.Parse(rest) // an unfinished line still sets --profile and --session
	e.completing = flags
	if flags.ArgsLenAtDash() >= 0 {
		return nil
	}
	if len(rest) > 0 && strings.HasPrefix(rest[len(rest)-1], "--") {
		if flag := flags.Lookup(rest[len(rest)-1][2:]); flag != nil && flag.NoOptDefVal == "" {
			return e.flagValues(flag)
		}
	}
	switch {
	case strings.HasPrefix(typed, "--") && strings.Contains(typed, "="):
		name, _, _ := strings.Cut(typed, "=")
		return prefixed(name+"=", e.flagValues(flags.Lookup(name[2:])))
	case strings.HasPrefix(typed, "-"):
		return flagNames(flags)
	case topic == "" || len(group(topic)) > 0:
		return describedWords(topic)
	case !found || !strings.Contains(c.args, "...") && flags.NArg() >= len(strings.Fields(c.args)):
		return nil
	case c.complete != nil:
		return slices.DeleteFunc(c.complete(e), func(word string) bool { return slices.Contains(flags.Args(), word) })
	}
	return pathCandidates(c.args)
}

func prefixed(prefix string, values []string) (words []string) {
	for _, value := range values {
		if value != completeFiles && value != completeDirs {
			words = append(words, prefix+value)
		}
	}
	return words
}

func flagNames(flags *pflag.FlagSet) (names []string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		_, usage := pflag.UnquoteUsage(flag)
		names = append(names, "--"+flag.Name+"\t"+usage)
	})
	return names
}

func describedWords(groupName string) []string {
	words := nextWords(groupName)
	for i, word := range words {
		if following := nextWords(word); groupName == "" && len(following) > 0 {
			words[i] += "\t" + strings.Join(following, ", ")
		} else if c, found := findCommand(strings.TrimSpace(groupName + " " + word)); found {
			words[i] += "\t" + c.summary
		}
	}
	return words
}

func (e *env) flagValues(flag *pflag.Flag) []string {
	if flag == nil {
		return nil
	}
	switch flag.Name {
	case "browser":
		return profile.Families()
	case "channel":
		return profile.Channels()
	case "origin", "site":
		return e.knownSites()
	case "session":
		return e.knownSessions()
	}
	placeholder, _ := pflag.UnquoteUsage(flag)
	return pathCandidates(placeholder)
}

func pathCandidates(placeholder string) []string {
	switch {
	case strings.Contains(placeholder, "FILE"):
		return []string{completeFiles}
	case strings.Contains(placeholder, "DIR"):
		return []string{completeDirs}
	}
	return nil
}

// peekVault returns the vault if it is open, without making anything in it.
func (e *env) peekVault() (*vault.Vault, bool) {
	v, err := e.readVault()
	return v, err == nil
}

func (e *env) knownSessions() (names []string) {
	if v, open := e.peekVault(); open {
		entries, _ := os.ReadDir(v.Sessions())
		for _, entry := range entries {
			if entry.IsDir() && vault.CheckSessionName(entry.Name()) == nil {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

// knownCredentials lists those of the profile, or of the session on the line.
func (e *env) knownCredentials() []string {
	v, open := e.peekVault()
	if !open {
		return nil
	}
	if name, _ := e.completing.GetString("session"); name != "" {
		if !slices.Contains(e.knownSessions(), name) {
			return nil
		}
		var err error
		if v, err = v.Session(name); err != nil {
			return nil
		}
	}
	names, _ := credential.Names(v.Credentials())
	return names
}
