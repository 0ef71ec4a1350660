package session

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"polder/internal/gate"
	"polder/internal/gesture"
	"polder/internal/refusal"
	"polder/internal/vault"
)

func (c *call) attachFile() error {
	names := []string{c.args.Name}
	for _, file := range c.args.MoreFiles {
		names = append(names, file.Name)
	}
	var paths []string
	for _, name := range names {
		path, err := uploadPath(c.vault.Uploads(), name)
		if err != nil {
			return err
		}
		paths = append(paths, path)
		c.unjournaled = append(c.unjournaled, "file to attach: "+name)
	}
	c.done("attached %s to [%d]", count(len(paths), "file", "files"), c.args.Mark)
	c.expectsNoChange = true
	return c.act(func() (*step, error) {
		s, err := c.enabled(c.args.Mark, "")
		if err != nil {
			return nil, err
		}
		document := s.target.Document
		if s.target.Entry == gesture.File {
			if len(paths) > 1 && !s.target.Control.Is("multiple") {
				return nil, unsupported(s, "takes one file").WithFix("Leave out more_files.")
			}
			s.action.Gesture = gate.Type
			s.do = func(ctx context.Context) error { return document.SetFile(ctx, s.target.Control.Node, paths) }
			return s, nil
		}
		if s.target.Entry != "" || s.followsLink() || s.target.Facts.Submits {
			return nil, unsupported(s, "takes no file").WithFix("Use the mark of a file input, or of the button that opens one.")
		}
		s.action.Gesture, s.needsReach = gate.Activate, true
		s.do = func(ctx context.Context) error {
			if err := s.target.Click(ctx, false, 1); err != nil {
				return err
			}
			if chosen, err := document.ChooseFile(ctx, paths); err != nil || chosen {
				return err
			}
			return refusal.New(refusal.UnsupportedElement, "%s was clicked, but asked for no file", s.name()).
				WithFix("Use the mark of a file input, or of the button that opens one.")
		}
		return s, nil
	})
}

// uploadPath accepts only a plain file right in dir: a link of either kind could stand for any other.
func uploadPath(dir, name string) (string, error) {
	refused := invalid("the vault's uploads hold no plain file of that name, so nothing was attached").
		WithFix("Call status for the names. Only the operator can put a file in %s.", dir)
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return "", refused
	}
	path := filepath.Join(dir, name)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Sys().(*syscall.Stat_t).Nlink != 1 {
		return "", refused
	}
	return path, nil
}

// fileNames lists the plain files of a directory, the newest first.
func fileNames(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && !strings.HasSuffix(info.Name(), ".crdownload") {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	names := []string{}
	for _, file := range files {
		names = append(names, file.Name())
	}
	return names
}

// fileDownload brings a finished download into the session's own directory, if
// the browser saved it elsewhere, and returns its name there.
func (c *call) fileDownload(path string) (string, error) {
	dir := c.vault.Downloads()
	if vault.Resolve(filepath.Dir(path)) == vault.Resolve(dir) {
		return filepath.Base(path), os.Chmod(path, 0o600)
	}
	from, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer from.Close()
	to, err := createUnique(dir, filepath.Base(path))
	if err != nil {
		return "", err
	}
	name := filepath.Base(to.Name())
	if os.Rename(path, to.Name()) == nil {
		return name, errors.Join(to.Close(), os.Chmod(to.Name(), 0o600))
	}
	_, err = io.Copy(to, from)
	if err = errors.Join(err, to.Close()); err != nil {
		return "", errors.Join(err, os.Remove(to.Name()))
	}
	return name, os.Remove(path)
}

func createUnique(dir, name string) (file *os.File, err error) {
	_, err = vault.ClaimName(dir, name, func(path string) error {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		return err
	})
	return file, err
}
