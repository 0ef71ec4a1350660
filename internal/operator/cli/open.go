package cli

import (
	"errors"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"polder/internal/operator/launcher"
	"polder/internal/operator/volume"
	"polder/internal/profile"
	"polder/internal/refusal"
	"polder/internal/vault"
)

func openCommand() command {
	return command{
		name:    "open",
		summary: "Open the vault",
		detail:  "gocryptfs asks for the password or reads the file; Polder never sees it.",
		define: func(flags *pflag.FlagSet) action {
			password := definePassword(flags)
			return func(e *env, _ []string) error {
				return e.exclusively(false, func() error {
					p, err := e.loadProfile()
					if err != nil {
						return err
					}
					return e.open(p, *password)
				})
			}
		},
	}
}

func definePassword(flags *pflag.FlagSet) *volume.Password {
	password := new(volume.Password)
	flags.StringVar(&password.File, "passfile", "", "have gocryptfs read the password from the first line of `FILE`")
	return password
}

// withPassword runs gocryptfs: after the prompt if it will ask on the
// terminal, and otherwise with progress.
func (e *env) withPassword(password volume.Password, prompt, label string, run func() error) error {
	if !password.Typed() {
		return e.err.Progress(label, run)
	}
	if term.IsTerminal(int(e.stdin.Fd())) {
		e.err.Line("%s", prompt)
	}
	return run()
}

func (e *env) open(p *profile.Profile, password volume.Password) error {
	place := volumeOf(p)
	state := vault.Verify(p.SecretsDir)
	switch {
	case state == nil:
		e.say("Vault already open at %s.", p.SecretsDir)
		return nil
	case !refusal.Is(state, refusal.EncryptedDirClosed) || errors.Is(state, vault.ErrStalled):
		return state
	case place.IsTemporary():
		return refusal.New(refusal.EncryptedDirClosed, "the temporary vault has ended, and its key with it").
			WithFix("Make a new vault; your sites are kept. Add --temporary for another trial.").WithCommand("polder start")
	case errors.Is(state, vault.ErrDead):
		e.note("gocryptfs had ended without closing the vault; clearing up.")
		if _, err := launcher.Stop(e.ctx, p); err != nil {
			return err
		}
		if err := place.Unmount(e.ctx); err != nil {
			return err
		}
	}
	err := e.withPassword(password, "Opening the vault in "+place.CryptDir+".", "Opening the vault", func() error { return place.Open(e.ctx, password) })
	if err != nil {
		return err
	}
	if _, err := vault.Open(p.SecretsDir); err != nil {
		return err
	}
	e.say("Vault open at %s.", p.SecretsDir)
	return nil
}
