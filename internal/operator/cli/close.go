package cli

import (
	"errors"

	"polder/internal/vault"
)

func closeCommand() command {
	return command{
		name:    "close",
		summary: "Stop the browser and close the vault",
		detail:  "A temporary vault is destroyed. The profile and its sites stay.",
		define: withoutFlags(func(e *env, _ []string) error {
			return e.exclusively(false, e.close)
		}),
	}
}

func (e *env) close() error {
	p, err := e.loadProfile()
	if err != nil {
		return err
	}
	if err := vault.Verify(p.SecretsDir); errors.Is(err, vault.ErrStalled) {
		return err
	}
	stopped, err := e.stopBrowser(p)
	if err != nil {
		return err
	}
	if stopped {
		e.say("Browser stopped.")
	}
	place := volumeOf(p)
	outcome := "Vault already closed."
	if place.IsTemporary() && place.Exists() {
		outcome = "Temporary vault destroyed."
	} else if place.Mounted() {
		outcome = "Vault closed."
	}
	if err := e.err.Progress("Closing the vault", func() error { return place.Destroy(e.ctx) }); err != nil {
		return err
	}
	e.say("%s", outcome)
	return nil
}
