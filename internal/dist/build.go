package dist

import (
	"debug/buildinfo"
	"fmt"
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

// Build is a folder with the programs, built for one architecture.
type Build struct {
	dir     string
	Arch    string   // as Go names it
	modules []module // linked into either program, sorted by path
}

type module struct {
	path, version string
	programs      []string // that link it
	licence       licence
}

// standardLibrary is its module's name in vulnerability databases.
const standardLibrary = "stdlib"

func (b *Build) path(program string) string { return filepath.Join(b.dir, program) }

// ReadBuild learns from the programs in dir what they are made of. The go
// command, run in the source tree, finds each module's licence.
func (r *Release) ReadBuild(dir string) (*Build, error) {
	b := &Build{dir: dir}
	linked := map[string]module{}
	for _, program := range programs {
		info, err := buildinfo.ReadFile(b.path(program))
		if err != nil {
			return nil, err
		}
		arch := setting(info, "GOARCH")
		if b.Arch != "" && arch != b.Arch {
			return nil, fmt.Errorf("%s holds programs for both %s and %s: build them again", dir, b.Arch, arch)
		}
		if setting(info, "CGO_ENABLED") != "0" || setting(info, "GOOS") != "linux" {
			return nil, fmt.Errorf("%s is not a static Linux program: build it with make", b.path(program))
		}
		b.Arch = arch
		goVersion, _, _ := strings.Cut(strings.TrimPrefix(info.GoVersion, "go"), " ")
		for _, dep := range append(info.Deps, &debug.Module{Path: standardLibrary, Version: "v" + goVersion}) {
			linked[dep.Path] = module{path: dep.Path, version: dep.Version, programs: append(linked[dep.Path].programs, program)}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(linked)) {
		b.modules = append(b.modules, linked[path])
	}
	return b, r.findLicences(b.modules)
}

func setting(info *debug.BuildInfo, key string) string {
	for _, s := range info.Settings {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}
