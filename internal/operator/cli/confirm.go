package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"polder/internal/confirm"
	"polder/internal/confirm/ask"
	"polder/internal/desktop"
	"polder/internal/profile"
	"polder/internal/refusal"
	"polder/internal/vault"
)

func confirmTestCommand() command {
	return command{
		name:    "confirm-test",
		summary: "Show a harmless question, to see how you are asked",
		detail:  "Nothing happens, whatever you answer. It prints the channel and the answer, and\nfails only if the question cannot be shown or gets no answer.",
		define: func(flags *pflag.FlagSet) action {
			channel := flags.String("channel", "", "try only `CHANNEL`: "+strings.Join(profile.Channels(), ", "))
			return func(e *env, _ []string) error {
				if flags.Changed("channel") && !slices.Contains(profile.Channels(), *channel) {
					return usagef("--channel must be one of %s", strings.Join(profile.Channels(), ", "))
				}
				return e.confirmTest(*channel)
			}
		},
	}
}

func (e *env) confirmTest(channel string) error {
	settings, err := e.askSettings()
	if err != nil {
		return err
	}
	if channel != "" {
		settings.Channels = []string{channel}
	}
	var answer confirm.Answer
	err = e.err.Progress("Waiting for your answer on the desktop", func() error {
		answer = ask.Ask(e.ctx, settings, confirm.Question{Kind: confirm.Trial})
		return e.ctx.Err()
	})
	if err != nil {
		return err
	}
	if answer.Outcome == confirm.Unavailable {
		return refusal.New(refusal.ConfirmationUnavailable, "no channel could show the question").
			WithFix("  %s\nRun this in your desktop session, with xdg-desktop-portal-gtk, zenity or kdialog installed.",
				strings.ReplaceAll(answer.Why, "; ", "\n  "))
	}
	e.say("Channel: %s", answer.Channel)
	e.say("Answer: %s", answer.Outcome)
	if answer.Outcome == confirm.Expired {
		return refusal.New(refusal.ConfirmationExpired, "no answer came within %v", settings.Timeout).
			WithFix("If you saw no question, take %q out of confirm.channels in the profile.", answer.Channel)
	}
	return nil
}

// askSettings are the server's own or, before there is a profile, the defaults.
func (e *env) askSettings() (ask.Settings, error) {
	p, err := e.loadProfile()
	runDir := ""
	switch {
	case refusal.Is(err, refusal.NotConfigured):
		p = profile.Default()
	case err != nil:
		return ask.Settings{}, err
	case vault.Verify(p.SecretsDir) == nil:
		runDir = vault.At(p.SecretsDir).Run()
	}
	return ask.Settings{
		Channels: p.Confirm.Channels,
		Timeout:  time.Duration(p.Confirm.TimeoutS) * time.Second,
		Desktop:  desktop.Find(runDir),
	}, nil
}
