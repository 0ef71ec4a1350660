package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"polder/internal/operator/console"
	"polder/internal/operator/importers"
	"polder/internal/profile"
	"polder/internal/refusal"
	"polder/internal/shell"
	"polder/internal/vault"
)

func credentialImportCommand() command {
	return command{
		name:    "credential import",
		args:    "FILE_OR_DIR",
		summary: "Import the CSV export of a browser or password manager",
		detail: "It reads those of Chrome, Firefox, Safari, Bitwarden, 1Password, KeePassXC,\n" +
			"LastPass, NordPass, Dashlane and Proton Pass, and Diwall's JSON files.\n" +
			"Nothing is overwritten. /dev/stdin spares you a clear copy on the disk.",
		define: func(flags *pflag.FlagSet) action {
			withTOTP := flags.Bool("with-totp", false, "also import the seeds of one-time codes")
			open := defineCredentials(flags)
			return func(e *env, args []string) error {
				store, err := open(e)
				if err != nil {
					return err
				}
				err = e.importCredentials(store.vault, args[0], *withTOTP)
				if !refusal.Is(err, refusal.InvalidArguments) && isClearCopy(store.vault, args[0]) {
					e.say("%s holds passwords in clear. %s", console.Plain(args[0]),
						e.out.Paint(console.Bold, "Delete it once you are done, and empty the trash."))
				}
				return err
			}
		},
	}
}

// isClearCopy is false for a pipe, and for what is encrypted in the vault.
func isClearCopy(v *vault.Vault, path string) bool {
	info, err := os.Stat(path)
	absolute, _ := filepath.Abs(path)
	return err == nil && (info.IsDir() || info.Mode().IsRegular()) && !v.Contains(absolute)
}

func (e *env) importCredentials(v *vault.Vault, path string, withTOTP bool) error {
	var entries []importers.Entry
	// A pipe's writer may be asking for a password on this terminal, so no progress shows yet.
	if _, err := e.interruptibly(func() (_ string, err error) {
		entries, err = importers.Read(path)
		return "", err
	}); err != nil {
		return err
	}
	if err := vault.Verify(v.SecretsDir()); err != nil {
		return err
	}
	var report importers.Report
	err := e.err.Progress("Importing", func() (err error) {
		report, err = importers.Store(e.ctx, v.Credentials(), entries, withTOTP)
		return err
	})
	report.Print(e.out)
	if err == nil && len(report.Failed) > 0 && len(report.Added)+report.Present == 0 {
		return refusal.New(refusal.CredentialInvalid, "nothing could be imported").WithFix("Correct what is named above, then import again.")
	}
	return err
}

func importDiwallCommand() command {
	return command{
		name:    "import-diwall",
		summary: "Carry over Diwall's profile and credentials, deleting nothing",
		detail:  "Polder goes on with the same vault and the same browser profile.",
		define: func(flags *pflag.FlagSet) action {
			from := flags.String("from", "", "read Diwall's profile from `FILE`")
			return func(e *env, _ []string) error {
				source, err := importers.DiwallPath(*from)
				if err != nil {
					return err
				}
				p, dropped, err := importers.DiwallProfile(source)
				if err != nil {
					return err
				}
				if err := e.exclusively(true, func() error { return e.adoptProfile(p, dropped) }); err != nil {
					return err
				}
				return e.importDiwallCredentials(p, *from)
			}
		},
	}
}

// adoptProfile writes Diwall's settings as the profile, unless there is one.
func (e *env) adoptProfile(p *profile.Profile, dropped []importers.DroppedKey) error {
	path, err := e.profilePath()
	if err != nil {
		return err
	}
	existing, err := profile.Load(path)
	switch {
	case err == nil && vault.Resolve(existing.SecretsDir) == vault.Resolve(p.SecretsDir):
		e.say("Profile %s already uses Diwall's vault, and is left as it is.", path)
		return nil
	case err == nil:
		return refusal.New(refusal.VolumePathRefused, "the profile %s already has another vault, so nothing was changed", path).
			WithFix("Move that profile away, or write a second one with --profile FILE.\n"+
				"For Diwall's credentials alone: polder credential import %s", shell.Quote(importers.DiwallCredentials(p)))
	case !refusal.Is(err, refusal.NotConfigured):
		return err
	}
	if err := profile.CheckDir(filepath.Dir(path)); err != nil {
		return err
	}
	if err := profile.Save(path, p); err != nil {
		return err
	}
	e.say("Profile written to %s, with Diwall's vault, browser profile and sites.", path)
	for _, key := range dropped {
		e.say("Dropped %s: %s.", key.Name, key.Why)
	}
	return nil
}

func (e *env) importDiwallCredentials(p *profile.Profile, from string) error {
	v, err := vault.Open(p.SecretsDir)
	if refusal.Is(err, refusal.EncryptedDirClosed) {
		again := "polder open && polder import-diwall"
		if from != "" {
			again += " --from " + shell.Quote(from)
		}
		return refusal.From(err).WithFix("The credentials are in it. Open it, then run this again.").WithCommand("%s", again)
	}
	if err != nil {
		return err
	}
	source := importers.DiwallCredentials(p)
	if _, err := os.Stat(source); errors.Is(err, fs.ErrNotExist) {
		e.say("Diwall has no credentials in this vault.")
	} else if err := e.importCredentials(v, source, false); err != nil {
		return err
	}
	e.say("Nothing of Diwall's was changed. Close its browser, since Polder's uses the same profile.")
	e.next("polder start")
	return nil
}
