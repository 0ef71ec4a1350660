package check

import (
	"errors"
	"io/fs"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"polder/internal/operator/launcher"
	"polder/internal/operator/volume"
	"polder/internal/profile"
	"polder/internal/refusal"
)

func (s *survey) programs() {
	s.program("gocryptfs", "gocryptfs")
	s.program("fusermount3", "fuse3")
	item := Item{Name: "fuse", Status: Problem, Code: refusal.NotConfigured}
	switch err := volume.CheckDevice(); {
	case err == nil:
		item = Item{Name: "fuse", Status: OK, Detail: "/dev/fuse"}
	case errors.Is(err, fs.ErrNotExist):
		item.Detail, item.Command = "there is no /dev/fuse", asRoot("modprobe fuse")
		item.Fix = "Load the module. A container needs --device /dev/fuse instead."
	default:
		item.Detail, item.Command = "/dev/fuse cannot be used: "+err.Error(), asRoot("chmod 666 /dev/fuse")
		item.Fix = "Give it its usual mode. A container needs --device /dev/fuse instead."
	}
	s.add(item)
}

func (s *survey) program(name, inPackage string) {
	if path, err := exec.LookPath(name); err == nil {
		s.ok(name, path)
	} else {
		s.lack(name, "not installed", inPackage)
	}
}

func (s *survey) lack(name, detail, inPackage string) {
	s.missing = append(s.missing, inPackage)
	item := Item{Name: name, Status: Problem, Detail: detail, Code: refusal.NotConfigured}
	if s.distribution.installer == "" {
		item.Fix = "Install your system's package of " + inPackage + "."
	}
	s.add(item)
}

// browsers checks that the profile's browser is there or, with no profile, that any is.
func (s *survey) browsers(p *profile.Profile) {
	s.Browsers = append([]launcher.Program{}, launcher.Installed()...)
	var usable []string
	for _, program := range s.Browsers {
		if !program.Snap {
			usable = append(usable, program.Path)
		}
	}
	var err error
	if p != nil {
		var chosen launcher.Program
		if chosen, err = launcher.Find(p.Browser); err == nil {
			usable = slices.Insert(slices.DeleteFunc(usable, func(path string) bool { return path == chosen.Path }), 0, chosen.Path)
		}
	}
	switch {
	case err == nil && len(usable) > 0:
		s.ok("browsers", strings.Join(usable, ", "))
	case err != nil && (len(usable) > 0 || p.Browser.Executable != "" || p.Browser.Family != profile.Chromium):
		item := problem("browsers", err)
		if len(usable) > 0 {
			item.Detail += "; found " + strings.Join(usable, ", ")
		}
		item.Command = edit(s.profilePath)
		s.add(item)
	case len(s.Browsers) > 0 || s.distribution.id == "ubuntu":
		s.add(s.instead())
	default:
		s.lack("browsers", "none of Chromium, Chrome and Brave is installed", "chromium")
	}
}

// instead points to the browsers that are not snaps.
func (s *survey) instead() Item {
	item := Item{
		Name: "browsers", Status: Problem, Code: refusal.BrowserUnreachable,
		Detail:  "Chromium comes as a snap here, which cannot keep its profile in the vault",
		Fix:     "Install Chrome (https://www.google.com/chrome/) or Brave (https://brave.com/linux/) from its maker's package.",
		Command: "xdg-open https://brave.com/linux/",
	}
	if runtime.GOARCH == "amd64" && strings.HasPrefix(s.distribution.installer, "apt") {
		const deb = "google-chrome-stable_current_amd64.deb"
		item.Command = "wget https://dl.google.com/linux/direct/" + deb + " && " + s.distribution.install("./"+deb)
	}
	return item
}
