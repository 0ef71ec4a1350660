package launcher

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"polder/internal/profile"
	"polder/internal/refusal"
)

// Program is an installed browser.
type Program struct {
	Family string `json:"family"`
	Path   string `json:"path"`
	// Snap is set for a snap, whose confinement keeps it out of the vault.
	Snap bool `json:"snap,omitempty"`
}

func programNames(family string) []string {
	switch family {
	case profile.Chrome:
		return []string{"google-chrome-stable", "google-chrome"}
	case profile.Brave:
		return []string{"brave-browser", "brave-browser-stable", "brave"}
	default:
		return []string{"chromium", "chromium-browser"}
	}
}

// Installed returns the best program of each family that is on PATH.
func Installed() []Program {
	var all []Program
	for _, family := range profile.Families() {
		if program, found := lookUp(family, programNames(family)); found {
			all = append(all, program)
		}
	}
	return all
}

func lookUp(family string, names []string) (best Program, found bool) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil && (!found || best.Snap) {
			best, found = Program{Family: family, Path: path, Snap: isSnap(path)}, true
		}
	}
	return best, found
}

// Find returns the program that the profile names.
func Find(b profile.Browser) (Program, error) {
	if b.Executable != "" {
		if program, found := lookUp(b.Family, []string{b.Executable}); found {
			return program, nil
		}
		return Program{}, refusal.New(refusal.BrowserUnreachable, "browser.executable, %s, is not a program", b.Executable).
			WithFix("Correct that key in the profile, or remove it.")
	}
	program, found := lookUp(b.Family, programNames(b.Family))
	switch {
	case !found:
		return Program{}, refusal.New(refusal.BrowserUnreachable, "no %s browser is installed", b.Family).
			WithFix("Install it, or set browser.family in the profile to one that is.").WithCommand("polder check")
	case program.Snap:
		return Program{}, refusal.New(refusal.BrowserUnreachable, "%s is a snap, which cannot keep its profile in the vault", program.Path).
			WithFix("Install Chrome or Brave from its maker's package, and set browser.family in the profile.")
	}
	return program, nil
}

// isSnap recognises a snap's launcher, and Ubuntu's script that leads to it.
func isSnap(path string) bool {
	if target, _ := filepath.EvalSymlinks(path); filepath.Base(target) == "snap" || strings.HasPrefix(path, "/snap/") {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 8<<10))
	return bytes.HasPrefix(start, []byte("#!")) && bytes.Contains(start, []byte("/snap/bin/"))
}
