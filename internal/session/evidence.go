package session

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"polder/internal/atomicfile"
	"polder/internal/refusal"
	"polder/internal/view"
)

// keepEvidence saves the view of the call's tab, masked. Where no picture can
// be taken safely it saves the view's text and, for the moment before a dialog is
// accepted, the last picture if there is one.
func (c *call) keepEvidence(moment string) error {
	if c.tab == nil {
		return nil
	}
	reading, picture, err := c.readWithPicture()
	if picture != nil {
		png, err := picture.PNG()
		if err != nil {
			return err
		}
		c.tab.picture = documentPicture{reading.Document.Serial, png}
		return c.writeEvidence(moment+".png", png)
	}
	if err == nil {
		return c.writeEvidence(moment+".txt", c.transcript(reading.Title, reading.Lines))
	}
	if c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	dialog := c.tab.State().Dialog
	if dialog == nil {
		return c.writeEvidence(moment+".txt", c.transcript("Not captured: "+c.explain(err).Message+".", nil))
	}
	if last := c.tab.picture; moment == "before" && c.tab.Document(last.document) != nil {
		if err := c.writeEvidence(moment+".png", last.png); err != nil {
			return err
		}
	}
	heading := "A dialog (" + dialog.Type + ") is open"
	if c.browser.Access(c.tab.siteOf(dialog)).Readable() && !c.tab.veil.drawn {
		heading += ": " + view.Quote(view.Shorten(c.reader.Clean(dialog.Message), 900))
	}
	return c.writeEvidence(moment+".txt", c.transcript(heading+". Before it, the page showed:", c.tab.seen.lines))
}

func (c *call) transcript(heading string, lines []view.Line) []byte {
	text := []string{heading}
	for _, line := range lines {
		text = append(text, line.Words())
	}
	return []byte(c.exit.Scrub(strings.Join(text, "\n")) + "\n")
}

// keepAftermath adds to the evidence of a locked gesture what it led to.
func (c *call) keepAftermath() {
	if len(c.entry.Evidence) == 0 && c.entry.Category == "" {
		return
	}
	if err := c.keepEvidence("after"); err != nil {
		c.notify("warning: the evidence of what followed could not be saved")
	}
}

// writeEvidence makes each directory on its own, so that nothing is written if the vault has closed.
func (c *call) writeEvidence(name string, content []byte) error {
	if c.evidenceDir == "" {
		c.evidenceDir = filepath.Join(time.Now().UTC().Format(time.DateOnly), c.entry.Operation)
	}
	var err error
	for _, dir := range []string{filepath.Dir(c.evidenceDir), c.evidenceDir} {
		if made := os.Mkdir(filepath.Join(c.vault.Evidence(), dir), 0o700); !errors.Is(made, fs.ErrExist) {
			err = errors.Join(err, made)
		}
	}
	path := filepath.Join(c.evidenceDir, name)
	if err == nil {
		err = atomicfile.Write(filepath.Join(c.vault.Evidence(), path), content)
	}
	if err != nil {
		return refusal.New(refusal.JournalUnavailable, "the evidence cannot be saved, so nothing was done: %w", err).
			WithFix("The operator must make room in the vault, or repair it.").WithCommand("polder check")
	}
	c.entry.Evidence = append(slices.Clone(c.entry.Evidence), path)
	return nil
}

func (c *call) saveEvidence() error {
	if err := c.usePage(); err != nil {
		return err
	}
	reading, picture, err := c.readWithPicture()
	if err != nil {
		return err
	}
	if picture == nil {
		return refusal.New(refusal.CaptureUnavailable, "no picture can be taken safely now, so nothing was saved").WithFix("Try again once the page is at rest.")
	}
	png, err := picture.PNG()
	if err != nil {
		return err
	}
	c.entry.Address = reading.Address
	if err := c.writeEvidence("saved.png", png); err != nil {
		return err
	}
	c.done("saved evidence/%s in the vault", c.entry.Evidence[0])
	return nil
}
