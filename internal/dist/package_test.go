package dist

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/google/go-cmp/cmp"

	"polder/internal/profile"
)

var everywhere = []string{
	"bin/polder", "bin/polder-mcp",
	"share/applications/polder.desktop", "share/icons/hicolor/scalable/apps/polder.svg",
	"share/bash-completion/completions/polder", "share/fish/vendor_completions.d/polder.fish",
	"share/doc/polder/README.md", "share/doc/polder/docs/guide.md", "share/doc/polder/docs/images/shop.png",
	"share/doc/polder/examples/profile.json",
	"share/man/man1/polder.1.gz", "share/man/man5/polder-profile.5.gz", "share/man/fr/man1/polder.1.gz",
}

var outsideDebian = []string{"share/licenses/polder/LICENSE", "share/licenses/polder/THIRD-PARTY", "share/zsh/site-functions/_polder"}

const packagedUnit = "lib/systemd/user/polder-mcp.service"

func wantFiles(t *testing.T, dir string, want ...[]string) {
	t.Helper()
	var got []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, path)
		}
		return err
	})
	if diff := cmp.Diff(slices.Sorted(slices.Values(slices.Concat(want...))), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("files in %s (-want +got):\n%s", dir, diff)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestPackagesAsTheirOwnToolsReadThem(t *testing.T) {
	r, b := sample(t)
	r.Maintainer, r.Homepage = "A Packager <packager@example.org>", "https://example.org/polder"
	out := t.TempDir()
	deb, rpm, pkg := must(r.Package(Debian, b, out)), must(r.Package(RPM, b, out)), must(r.Package(Arch, b, out))

	t.Run("deb", func(t *testing.T) {
		dir := t.TempDir()
		run(t, nil, "dpkg-deb", "--raw-extract", deb, dir)
		wantFiles(t, dir+"/DEBIAN", []string{"control", "md5sums"})
		wantFiles(t, dir+"/usr", everywhere, []string{
			packagedUnit, "share/zsh/vendor-completions/_polder", "share/lintian/overrides/polder",
			"share/doc/polder/copyright", "share/doc/polder/changelog.Debian.gz",
		})
		wantText(t, run(t, nil, "dpkg-deb", "--field", deb), "Version: 1.2.0~rc1+git20300101000000.0a1b2c3-1\n",
			"Depends: fuse3, gocryptfs\n", "Maintainer: "+r.Maintainer, "Homepage: "+r.Homepage)
		wantText(t, run(t, nil, "cat", dir+"/usr/share/doc/polder/copyright"),
			"Files: vendor/golang.org/x/sync/*", "Files: vendor/stdlib/*", "License: BSD-3-Clause\n Copyright")
		wantText(t, run(t, nil, "zcat", dir+"/usr/share/man/fr/man1/polder.1.gz"), "This is man/fr/polder.1.")
	})
	t.Run("rpm", func(t *testing.T) {
		dir := t.TempDir()
		run(t, nil, "bsdtar", "-xf", rpm, "-C", dir)
		wantFiles(t, dir+"/usr", everywhere, outsideDebian, []string{packagedUnit})
		query := func(args ...string) string {
			return run(t, nil, append([]string{"rpm", "--dbpath", t.TempDir(), "-qp", rpm}, args...)...)
		}
		wantText(t, query("--qf", "%{VERSION} %{ARCH} %{LICENSE}\n[%{FILENAMES} %{FILEFLAGS:fflags} %{FILELANGS}\n]"),
			"1.2.0~rc1+git20300101000000.0a1b2c3 x86_64 BSD-3-Clause AND MIT\n",
			"/usr/share/man/fr/man1/polder.1.gz d fr\n", "/THIRD-PARTY l \n", "/usr/share/doc/polder  \n")
		if listed := query("--list"); strings.Contains(listed, "/usr/bin\n") || strings.Contains(listed, "/man1\n") {
			t.Errorf("it owns a directory of the base system:\n%s", listed)
		}
		if scripts := query("--scripts"); scripts != "" {
			t.Errorf("it has scripts:\n%s", scripts)
		}
	})
	t.Run("pacman", func(t *testing.T) {
		dir := t.TempDir()
		run(t, nil, "bsdtar", "-xf", pkg, "-C", dir)
		wantFiles(t, dir+"/usr", everywhere, outsideDebian, []string{packagedUnit})
		wantText(t, run(t, nil, "cat", dir+"/.PKGINFO"), "pkgver = 1.2.0rc1+git20300101000000.0a1b2c3-1\n", "depend = gocryptfs\n")
		if _, err := os.Stat(dir + "/.INSTALL"); err == nil {
			t.Error("it has an install script")
		}
	})
	t.Run("repositories", func(t *testing.T) { testRepositories(t, out, []string{deb, rpm, pkg}) })
}

func TestSBOMListsWhatIsLinked(t *testing.T) {
	r, b := sample(t)
	var bom cdx.BOM
	data := must(os.ReadFile(must(r.WriteSBOM(b, t.TempDir()))))
	if err := cdx.NewBOMDecoder(bytes.NewReader(data), cdx.BOMFileFormatJSON).Decode(&bom); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, c := range *bom.Components {
		names = append(names, c.Name)
	}
	if diff := cmp.Diff([]string{"polder", "polder-mcp", "golang.org/x/sync", "stdlib"}, names); diff != "" {
		t.Error(diff)
	}
	wantText(t, string(data), run(t, nil, "sha256sum", b.path("polder"))[:64], "pkg:golang/golang.org/x/sync@v", "2030-01-01T00:00:00Z")
}

func TestInstallThenUninstall(t *testing.T) {
	r, b := sample(t)
	target := Target{DestDir: t.TempDir(), Prefix: "/opt/100% mine"}
	put(t, target.path("bin/neighbour"), "")
	if err := r.Install(b, target); err != nil {
		t.Fatal(err)
	}
	const unit = "share/systemd/user/polder-mcp.service"
	wantFiles(t, target.path(""), everywhere, outsideDebian, []string{unit, "bin/neighbour"})
	wantText(t, run(t, nil, "cat", target.path(unit)), `ExecStart="/opt/100%% mine/bin/polder-mcp" --http`)
	run(t, nil, target.path("bin/polder"))

	if err := r.Uninstall(target); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, target.path(""), []string{"bin/neighbour"})
	wantError(t, r.Install(b, Target{Prefix: "~/.local"}), "absolute path")
}

func TestALicenceMustBeKnownAndAccepted(t *testing.T) {
	dir := t.TempDir()
	_, err := readLicence(dir)
	wantError(t, err, "no known licence")
	put(t, dir+"/COPYING", run(t, nil, "cat", "/usr/share/common-licenses/GPL-3"))
	_, err = readLicence(dir)
	wantError(t, err, "GPL-3.0 is not among")

	put(t, dir+"/COPYING", run(t, nil, "cat", "/usr/share/common-licenses/Apache-2.0"))
	put(t, dir+"/NOTICE", "A notice that must travel.")
	l := must(readLicence(dir))
	wantText(t, l.text, "Grant of Patent License", "A notice that must travel.")
	wantText(t, l.abridged, "/usr/share/common-licenses/Apache-2.0", "A notice that must travel.")
	if strings.Contains(l.abridged, "Grant of Patent License") {
		t.Error("the abridged text still has the whole licence")
	}
}

func TestExampleProfileIsValid(t *testing.T) {
	path := filepath.Join(root, shareDir, "profile.json")
	if _, err := profile.Parse(path, must(os.ReadFile(path))); err != nil {
		t.Error(err)
	}
}
