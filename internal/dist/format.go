package dist

import (
	"fmt"

	"github.com/goreleaser/nfpm/v2"
	"github.com/goreleaser/nfpm/v2/arch"
	"github.com/goreleaser/nfpm/v2/deb"
	"github.com/goreleaser/nfpm/v2/rpm"
)

// revision numbers the packaging of one version. A fix to it is a new version.
const revision = "1"

// Format is a kind of package.
type Format struct {
	dir        string // holds nfpm.yaml, with its dependencies
	packager   nfpm.Packager
	prerelease string // the mark that sorts a prerelease before its release
	zshDir     string
}

// The formats, named as their folders at the top of the source tree.
var (
	Debian = &Format{"debian", deb.Default, "~", "share/zsh/vendor-completions"}
	RPM    = &Format{"rpm", rpm.DefaultRPM, "~", siteFunctions}
	Arch   = &Format{"arch", arch.Default, "", siteFunctions}
)

const siteFunctions = "share/zsh/site-functions"

// Formats lists them all.
func Formats() []*Format { return []*Format{Debian, RPM, Arch} }

// FormatNamed finds a format by its folder's name.
func FormatNamed(dir string) (*Format, error) {
	for _, f := range Formats() {
		if f.dir == dir {
			return f, nil
		}
	}
	return nil, fmt.Errorf("no format is called %q: there are debian, rpm and arch", dir)
}

// Version spells v so that this format's package manager sorts it rightly.
func (f *Format) Version(v Version) string { return v.spell(f.prerelease) }

// extras lists the files that not every format has.
func (r *Release) extras(f *Format, b *Build, log changelog) []file {
	switch f {
	case Debian:
		return []file{
			{docDir + "/changelog.Debian.gz", gzipped(text(log.debian(r.Maintainer)))},
			{docDir + "/copyright", func() ([]byte, error) { return r.debianCopyright(b) }},
			{"share/lintian/overrides/" + name, r.source("debian/lintian-overrides")},
		}
	case Arch:
		// pacman takes this one from the top of the archive, for -Qc.
		return append(r.licenceFiles(b), file{"/.CHANGELOG", text(log.arch())})
	}
	return r.licenceFiles(b)
}
