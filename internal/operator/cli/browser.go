package cli

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/pflag"

	"polder/internal/desktop"
	"polder/internal/operator/launcher"
	"polder/internal/profile"
	"polder/internal/refusal"
	"polder/internal/vault"
)

const browserArgs = "[-- BROWSER_FLAGS...]"

func browserCommand() command {
	return command{
		name:    "browser",
		args:    browserArgs,
		summary: "Start the browser on its profile in the vault",
		detail: "It runs detached, behind a private socket. Some sites refuse a sign-in from a\n" +
			"browser under debugging: use --sign-in for those, then run this again.",
		define: func(flags *pflag.FlagSet) action {
			o := defineBrowser(flags)
			return func(e *env, _ []string) error {
				if err := completeBrowser(o, flags); err != nil {
					return err
				}
				return e.exclusively(false, func() error { return e.browser(*o) })
			}
		},
	}
}

func defineBrowser(flags *pflag.FlagSet) *launcher.Options {
	o := new(launcher.Options)
	flags.BoolVar(&o.Headless, "headless", false, "show no window")
	flags.BoolVar(&o.SignIn, "sign-in", false, "start with no debugging at all, to sign in by hand")
	return o
}

// completeBrowser takes the browser's own flags, and refuses what can be known
// to fail before anything is changed.
func completeBrowser(o *launcher.Options, flags *pflag.FlagSet) error {
	if o.Flags = flags.Args(); len(o.Flags) > 0 && flags.ArgsLenAtDash() != 0 {
		return usagef("arguments for the browser go after --")
	}
	if o.SignIn && o.Headless {
		return usagef("--sign-in needs a window, so it cannot go with --headless")
	}
	if o.SignIn && !desktop.Current().HasDisplay() {
		return refusal.New(refusal.BrowserUnreachable, "signing in needs a window, and there is no display").
			WithFix("Run this in a terminal on your desktop.")
	}
	return launcher.CheckFlags(o.Flags)
}

func (e *env) browser(o launcher.Options) error {
	p, v, err := e.openVault()
	if err != nil {
		return err
	}
	if err := launcher.Check(p.Browser, o); err != nil {
		return err
	}
	noDisplay := !o.Headless && !desktop.Current().HasDisplay()
	o.Headless = o.Headless || noDisplay
	if running, found := launcher.Running(p); found {
		reason := e.reasonToRestart(running, p, o)
		if reason == "" {
			e.say("Browser already running%s.", manner(running))
			if len(o.Flags) > 0 {
				e.note("its flags stay as they were; `polder close` stops it.")
			}
			if desktop.Current().HasDisplay() {
				return recordDesktop(v)
			}
			return nil
		}
		e.note("restarting the browser, which %s.", reason)
		if _, err := e.stopBrowser(p); err != nil {
			return err
		}
	}
	if err := recordDesktop(v); err != nil {
		return err
	}
	if err := e.err.Progress("Starting the browser", func() error { return launcher.Start(e.ctx, p.Browser, v, o) }); err != nil {
		return err
	}
	e.say("Browser ready%s.", manner(launcher.Browser{Mode: o.Mode(p.Browser), Headless: o.Headless}))
	if noDisplay {
		e.note("there is no display, so it has no window.")
	}
	if o.Mode(p.Browser) == launcher.Port {
		e.note("it listens on 127.0.0.1:%d (browser.debug_port), where every local account can drive it.", p.Browser.DebugPort)
	}
	if !v.Contains(p.Browser.ProfileDir) {
		e.note("its profile, %s, is outside the vault and not encrypted.", p.Browser.ProfileDir)
	}
	if o.SignIn {
		e.say("Sign in, choosing to stay signed in, then give the browser back to the model.")
		e.next("polder browser")
	}
	return nil
}

func recordDesktop(v *vault.Vault) error {
	if err := desktop.Record(v.Run()); err != nil {
		return refusal.New(refusal.VolumePathRefused, "the vault cannot be written: %w", cmp.Or(errors.Unwrap(err), err)).
			WithFix("Make room on its disk; `polder journal --prune-evidence 30` may help.")
	}
	return nil
}

// reasonToRestart is empty when the running browser will do.
func (e *env) reasonToRestart(running launcher.Browser, p *profile.Profile, o launcher.Options) string {
	switch wanted := o.Mode(p.Browser); {
	case wanted == launcher.SignIn && running.Mode == launcher.SignIn:
		return ""
	case wanted == launcher.SignIn:
		return "was under debugging"
	case running.Mode == launcher.SignIn:
		return "was started for signing in"
	case running.Mode != wanted || running.Port != p.Browser.DebugPort:
		return "did not match browser.debug_port"
	case running.Headless && !o.Headless:
		return "had no window"
	case !running.Answers(e.ctx, p.SecretsDir):
		return "did not answer"
	}
	return ""
}

func manner(b launcher.Browser) string {
	switch {
	case b.Mode == launcher.SignIn:
		return " for signing in, out of any model's reach"
	case b.Headless:
		return ", headless"
	}
	return ""
}

func (e *env) stopBrowser(p *profile.Profile) (stopped bool, err error) {
	err = e.err.Progress("Stopping the browser", func() (err error) {
		stopped, err = launcher.Stop(e.ctx, p)
		return err
	})
	return stopped, err
}

func relayCommand() command {
	return command{
		name:    launcher.KeeperCommand,
		args:    "VAULT COMMAND_LINE...",
		summary: "Keep the browser and serve its socket, on behalf of polder browser",
		hidden:  true,
		define: withoutFlags(func(e *env, args []string) error {
			return launcher.Keep(e.ctx, args[0], args[1:], os.Stdout)
		}),
	}
}
