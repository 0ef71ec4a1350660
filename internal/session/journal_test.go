package session

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polder/internal/browser"
	"polder/internal/confirm"
	"polder/internal/journal"
	"polder/internal/profile"
	"polder/internal/vault"
)

func TestAHostThatSpellsASecretIsNotJournaled(t *testing.T) {
	const secret = "correct-horse-battery"
	dir := t.TempDir()
	writer, err := journal.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	c := &call{Session: New(Options{}), journal: writer}
	c.reader.Secrets.Keep(secret)
	if err := c.record(journal.Entry{Origin: "https://" + secret + ".thief.example"}); err != nil {
		t.Fatal(err)
	}
	var stored string
	_, err = journal.Read(dir, func(line journal.Line) { stored += string(line.Raw) })
	if err != nil || strings.Contains(stored, secret) || !strings.Contains(stored, ".thief.example") {
		t.Errorf("the journal holds %s (%v)", stored, err)
	}
}

func TestALateAnswerAboutASiteIsJournaledAsWhatItDid(t *testing.T) {
	const site = "https://docs.example"
	for outcome, want := range map[confirm.Outcome]string{
		confirm.Approved: "an earlier question admitted " + site + ": approved",
		confirm.Always:   "an earlier question admitted " + site + ": always",
		confirm.Refused:  "an earlier question (new_site " + site + ") led to nothing: refused",
	} {
		p := profile.Default()
		p.SecretsDir = t.TempDir()
		c := &call{Session: New(Options{}), ctx: t.Context(), profilePath: filepath.Join(t.TempDir(), "own", "profile.json"), vault: vault.At(p.SecretsDir)}
		if err := profile.Save(c.profilePath, p); err != nil {
			t.Fatal(err)
		}
		q := &question{
			facts: confirm.Question{Kind: confirm.NewSite, Origin: site}, answer: confirm.Answer{Outcome: outcome},
			withdraw: func() {}, ended: make(chan struct{}),
		}
		close(q.ended)
		c.browser, c.questions[siteSlot] = new(browser.Browser), q
		if err := c.closeSiteQuestion(); err != nil || !slices.Contains(c.unjournaled, want) {
			t.Errorf("%s: the journal would get %q (%v)", outcome, c.unjournaled, err)
		}
	}
}
