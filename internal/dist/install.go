package dist

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"polder/internal/atomicfile"
)

// Target is where make install puts Polder.
type Target struct {
	DestDir string // prepended to every path, and written in no file
	Prefix  string
}

func (t Target) path(file string) string { return filepath.Join(t.DestDir, t.Prefix, file) }

func (r *Release) installed(b *Build, t Target) ([]file, error) {
	if !path.IsAbs(t.Prefix) || strings.ContainsAny(t.Prefix, "\"'\\\n") {
		return nil, fmt.Errorf("PREFIX is %q: it must be an absolute path with no quote or backslash, such as /usr/local or $HOME/.local", t.Prefix)
	}
	// systemd looks in share under /usr, /usr/local and ~/.local alike.
	files, err := r.contents(b, layout{t.Prefix, siteFunctions, "share/systemd/user"})
	return append(files, r.licenceFiles(b)...), err
}

// Install writes under a prefix the files that a package holds.
func (r *Release) Install(b *Build, t Target) error {
	files, err := r.installed(b, t)
	if err != nil {
		return err
	}
	for _, f := range files {
		data, err := f.load()
		if err != nil {
			return err
		}
		if err := writeFile(t.path(f.path), data, f.mode()); err != nil {
			return withRemedy(err)
		}
	}
	return nil
}

// Uninstall removes what Install writes, and the directories that are Polder's alone.
func (r *Release) Uninstall(t Target) error {
	files, err := r.installed(nil, t)
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := os.Remove(t.path(f.path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return withRemedy(err)
		}
	}
	// These may hold documents that an earlier version installed.
	return withRemedy(errors.Join(os.RemoveAll(t.path(docDir)), os.RemoveAll(t.path(licenceDir))))
}

func withRemedy(err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w: use sudo, or PREFIX=$HOME/.local", err)
	}
	return err
}

// writeFile replaces a file by renaming, which also works on a running program.
func writeFile(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.WriteMode(path, data, mode)
}
