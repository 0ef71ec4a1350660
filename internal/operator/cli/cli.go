// Package cli is the command line of polder. Each command has a file, and a
// line in the table of commands.go.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"polder/internal/operator/console"
	"polder/internal/refusal"
	"polder/internal/version"
)

// Exit statuses.
const (
	exitDone        = 0
	exitRefused     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// command is one thing that polder does.
type command struct {
	// name is one word, or a group and a word, as in "sites allow".
	name string
	// args shows the arguments, and fixes how many are taken: "NAME" is one,
	// "[NAME]" one at most, "ORIGIN..." at least one.
	args string
	// summary is one line, without a full stop.
	summary string
	// detail, if any, follows it in the command's own help.
	detail string
	hidden bool
	// define declares the flags, and returns what runs once they are parsed.
	// Backquotes in a flag's usage name its value.
	define func(flags *pflag.FlagSet) action
	// complete lists the candidates for an argument. Without it, an argument
	// named FILE or DIR completes as a path.
	complete func(e *env) []string
}

type action func(e *env, args []string) error

// withoutFlags is the define of a command that has no flag of its own.
func withoutFlags(run action) func(*pflag.FlagSet) action {
	return func(*pflag.FlagSet) action { return run }
}

// usageError is a mistake in the command line, as opposed to a refusal.
type usageError string

func (u usageError) Error() string { return string(u) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// Main runs polder and returns its exit status.
func Main(args []string) int {
	syscall.Umask(0o077)
	// A core file would put what the vault holds on the disk. The browser inherits this.
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interruption ends the process at once
	e := &env{ctx: ctx, stdin: os.Stdin, out: console.New(os.Stdout), err: console.New(os.Stderr)}
	topic, err := e.dispatch(args)
	return e.report(topic, err)
}

// dispatch runs the command, and returns the name under which its help is.
func (e *env) dispatch(args []string) (topic string, err error) {
	words, rest := splitCommand(args)
	if len(words) > 0 && words[0] == "help" {
		return e.dispatch(slices.Concat(words[1:], rest, []string{"--help"}))
	}
	topic = strings.Join(words, " ")
	c, found := findCommand(topic)
	if !found && len(words) > 0 && len(group(topic)) == 0 {
		return unknownCommand(words)
	}
	flags, run := e.flagsOf(c)
	if err := flags.Parse(rest); err != nil {
		return topic, usageError(err.Error())
	}
	switch {
	case e.wantsVersion:
		e.say("polder %s", version.String())
	case e.wantsHelp && (topic == "" || topic != c.name):
		e.overview(topic)
	case e.wantsHelp:
		e.help(c, flags)
	case !found:
		return topic, usagef("a command must follow")
	default:
		if err := c.checkCount(flags.Args()); err != nil {
			return topic, err
		}
		return topic, run(e, flags.Args())
	}
	return topic, nil
}

// splitCommand separates the command's words from the rest. The flags that all
// commands share may come before or between them.
func splitCommand(args []string) (words, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case (arg == "--profile" || arg == "--session") && i+1 < len(args):
			rest = append(rest, arg, args[i+1])
			i++
		case strings.HasPrefix(arg, "--profile=") || strings.HasPrefix(arg, "--session="):
			rest = append(rest, arg)
		case !strings.HasPrefix(arg, "-") && (len(words) == 0 || len(words) == 1 && len(group(words[0])) > 0):
			words = append(words, arg)
		default:
			return words, append(rest, args[i:]...)
		}
	}
	return words, rest
}

// findCommand also knows the defaults: check for polder, list for a group.
func findCommand(name string) (command, bool) {
	if name == "" {
		name = "check"
	}
	for _, c := range commands() {
		if c.name == name || c.name == name+" list" {
			return c, true
		}
	}
	return command{}, false
}

// group returns the commands whose first of two words is name.
func group(name string) []command {
	return slices.DeleteFunc(commands(), func(c command) bool { return !strings.HasPrefix(c.name, name+" ") })
}

func (e *env) flagsOf(c command) (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	var run action
	if c.define != nil {
		run = c.define(flags)
	}
	flags.StringVar(&e.profileFlag, "profile", "", "use the profile in `FILE`")
	flags.BoolVarP(&e.wantsHelp, "help", "h", false, "show this help")
	flags.BoolVar(&e.wantsVersion, "version", false, "show the version")
	return flags, run
}

func (c command) checkCount(args []string) error {
	names := strings.Fields(c.args)
	for i, name := range names {
		if strings.HasPrefix(name, "[") {
			break
		}
		if i >= len(args) {
			return usagef("%s needs %s", c.name, strings.TrimSuffix(name, "..."))
		}
	}
	if len(args) > len(names) && !strings.Contains(c.args, "...") {
		// The argument is not repeated: it could be a secret typed in the wrong place.
		return usagef("too many arguments for %s", c.name)
	}
	return nil
}

func (e *env) report(topic string, err error) int {
	if err == nil {
		return exitDone
	}
	if e.ctx.Err() != nil {
		e.err.Line("polder: interrupted")
		return exitInterrupted
	}
	if mistake, ok := errors.AsType[usageError](err); ok {
		e.err.Line("polder: %s", console.Plain(string(mistake)))
		e.err.Line("See: %s", e.err.Paint(console.Bold, strings.TrimSpace("polder "+topic)+" --help"))
		return exitUsage
	}
	refused := refusal.From(err)
	e.err.Line("polder: %s: %s", e.err.Paint(console.Red, string(refused.Code)), console.Plain(refused.Message))
	for line := range strings.Lines(refused.FixForOperator()) {
		e.err.Line("%s", console.Plain(strings.TrimSuffix(line, "\n")))
	}
	if refused.Command != "" {
		e.err.Line("Next: %s", e.err.Paint(console.Bold, console.Plain(e.withProfile(refused.Command))))
	}
	return exitRefused
}
