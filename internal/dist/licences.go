package dist

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/licensecheck"
)

// licence is what a module's legal files say.
type licence struct {
	ids  []string // SPDX
	text string   // the files, whole
	// The same, with the Apache licence's text left out, as Debian wants.
	abridged string
}

const (
	ownLicence = "MIT"
	apache     = "Apache-2.0"
)

// accepted lists the licences that ask no more of a static binary than a notice.
var accepted = []string{apache, "BSD-2-Clause", "BSD-3-Clause", "ISC", "MIT", "MIT-0"}

// Legal files also name these, which put no condition on the code.
var irrelevant = []string{"CC-BY-4.0", "GooglePatentClause", "GooglePatentsFile"}

// embedded credits data that a module carries and its legal files leave out.
var embedded = map[string]string{
	"golang.org/x/net":   "Includes the Public Suffix List (https://publicsuffix.org/), under MPL-2.0.",
	"golang.org/x/image": "Includes bitmaps drawn from Raph Levien's font Inconsolata, under OFL-1.1.",
}

var legalFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-](md|txt|mit|apache|bsd))?$`)

func (r *Release) findLicences(modules []module) error {
	for i := range modules {
		m := &modules[i]
		// The standard library has the same legal files as the Go project's other
		// modules, and distributions move its own out of GOROOT.
		path := m.path
		if path == standardLibrary {
			path = "golang.org/x/sys"
		}
		list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", path)
		list.Dir, list.Stderr = r.Root, os.Stderr
		dir, err := list.Output()
		if err == nil {
			m.licence, err = readLicence(strings.TrimSpace(string(dir)))
		}
		if err != nil {
			return fmt.Errorf("the licence of %s: %w", m.path, err)
		}
	}
	return nil
}

func readLicence(dir string) (licence, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return licence{}, err
	}
	var texts []string
	for _, entry := range entries {
		if legalFile.MatchString(entry.Name()) && !entry.IsDir() {
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return licence{}, err
			}
			texts = append(texts, strings.Trim(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n"))
		}
	}
	l := licence{text: strings.Join(texts, "\n\n")}
	l.abridged = l.text
	for _, match := range slices.Backward(licensecheck.Scan([]byte(l.text)).Match) {
		switch {
		case slices.Contains(irrelevant, match.ID):
			continue
		case !slices.Contains(accepted, match.ID):
			return licence{}, fmt.Errorf("%s is not among %s: review it, and add it in internal/dist/licences.go or drop the module",
				match.ID, strings.Join(accepted, ", "))
		case match.ID == apache && !match.IsURL:
			l.abridged = l.abridged[:match.Start] + "\n[The Apache License, Version 2.0: see /usr/share/common-licenses/Apache-2.0.]\n" + l.abridged[match.End:]
		}
		l.ids = append(l.ids, match.ID)
	}
	if len(l.ids) == 0 {
		return licence{}, fmt.Errorf("no known licence in %s, so the module cannot ship", dir)
	}
	slices.Sort(l.ids)
	l.ids = slices.Compact(l.ids)
	return l, nil
}

// expression covers the programs as linked, which is what Fedora asks of License.
func (b *Build) expression() string {
	ids := []string{ownLicence}
	for _, m := range b.modules {
		ids = append(ids, m.licence.ids...)
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), " AND ")
}
