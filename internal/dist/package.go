package dist

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/goreleaser/nfpm/v2"
	"github.com/goreleaser/nfpm/v2/files"
	"github.com/klauspost/compress/zstd"
)

// MaxSize is the most that a package may weigh, in bytes.
const MaxSize = 12_000_000

// Package writes one package into dir and returns its path.
func (r *Release) Package(f *Format, b *Build, dir string) (string, error) {
	stage, err := os.MkdirTemp("", "polder-dist")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)

	log, err := r.changelog()
	if err != nil {
		return "", err
	}
	info, err := r.metadata(f, b, log, stage)
	if err != nil {
		return "", err
	}
	if info.Contents, err = r.stage(f, b, log, stage); err != nil {
		return "", err
	}
	var archive bytes.Buffer
	if err := f.packager.Package(info, &archive); err != nil {
		return "", fmt.Errorf("%s: %w", f.dir, err)
	}
	data := archive.Bytes()
	if f == Arch {
		if data, err = recompress(data); err != nil {
			return "", err
		}
	}
	// GitHub renames a release's file that has a tilde, and SHA256SUMS would miss it.
	out := filepath.Join(dir, strings.ReplaceAll(f.packager.ConventionalFileName(info), "~", "."))
	if len(data) > MaxSize {
		return "", fmt.Errorf("%s would weigh %d bytes, over the limit of %d: look for a new module or a large picture", out, len(data), MaxSize)
	}
	return out, writeFile(out, data, 0o644)
}

// recompress makes up for nfpm having no setting for pacman's compression. The
// window spans both programs, which have much in common.
func recompress(archive []byte) ([]byte, error) {
	tar, err := zstd.DecodeTo(nil, archive)
	if err != nil {
		return nil, err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithWindowSize(32<<20), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(tar, nil), nil
}

// metadata completes the format's nfpm.yaml with what the formats share.
func (r *Release) metadata(f *Format, b *Build, log changelog, stage string) (*nfpm.Info, error) {
	settings, err := r.read(f.dir + "/nfpm.yaml")
	if err != nil {
		return nil, err
	}
	config, err := nfpm.ParseWithEnvMapping(bytes.NewReader(settings), nil)
	if err != nil {
		return nil, fmt.Errorf("%s/nfpm.yaml: %w", f.dir, err)
	}
	description, err := r.read(shareDir + "description.txt")
	if err != nil {
		return nil, err
	}
	summary, details, _ := strings.Cut(strings.TrimSpace(string(description)), "\n\n")
	sentence := strings.ToUpper(summary[:1]) + summary[1:]

	info := &config.Info
	info.Name, info.Arch, info.MTime, info.DisableGlobbing = name, b.Arch, r.Time, true
	info.Version, info.Prerelease, info.VersionSchema, info.Release = f.Version(r.Version), "", "none", revision
	info.Maintainer, info.Homepage, info.License = r.Maintainer, r.Homepage, b.expression()
	switch f {
	case Debian:
		info.Description, info.License = summary+"\n"+details, "" // the copyright file has the licences
	case Arch:
		info.Description, info.ArchLinux.Packager = sentence, r.Maintainer
	case RPM:
		info.Description, info.RPM.Summary = details, sentence
		entries := log.rpm(r.Maintainer)
		info.Changelog = filepath.Join(stage, "changelog.yaml")
		return info, entries.Save(info.Changelog)
	}
	return info, nil
}

// stage writes the package's files into dir, for nfpm to read, and lists them.
func (r *Release) stage(f *Format, b *Build, log changelog, dir string) (files.Contents, error) {
	const prefix = "/usr"
	common, err := r.contents(b, layout{prefix, f.zshDir, "lib/systemd/user"})
	if err != nil {
		return nil, err
	}
	var contents files.Contents
	var dirs []string
	for i, file := range slices.Concat(common, r.extras(f, b, log)) {
		data, err := file.load()
		if err != nil {
			return nil, err
		}
		content := &files.Content{
			Source:      filepath.Join(dir, strconv.Itoa(i)),
			Destination: file.path,
			FileInfo:    &files.ContentFileInfo{Mode: file.mode(), MTime: r.Time},
		}
		if err := os.WriteFile(content.Source, data, 0o600); err != nil {
			return nil, err
		}
		if !path.IsAbs(file.path) {
			content.Destination = path.Join(prefix, file.path)
		}
		if f == RPM {
			content.Type, content.FileInfo.Lang = rpmAttributes(file.path)
			dirs = append(dirs, rpmDirs(file.path)...)
		}
		contents = append(contents, content)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		contents = append(contents, &files.Content{Destination: path.Join(prefix, dir), Type: files.TypeDir})
	}
	return contents, nil
}

// rpmAttributes gives a file's %doc, %license and %lang.
func rpmAttributes(file string) (kind, language string) {
	switch parts := strings.Split(file, "/"); {
	case within(file, licenceDir):
		return files.TypeRPMLicense, ""
	case within(file, "share/man") && len(parts) == 5:
		return files.TypeRPMDoc, parts[2]
	case within(file, "share/man"), within(file, docDir):
		return files.TypeRPMDoc, ""
	}
	return files.TypeFile, ""
}

// optionalTrees belong to software that Polder does not require. rpm removes
// only the directories that a package owns, so ours shares these with their owners.
var optionalTrees = []string{"share/bash-completion", "share/zsh", "share/fish", "share/icons/hicolor", "lib/systemd"}

func rpmDirs(file string) (dirs []string) {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if ownDir(dir) || slices.ContainsFunc(optionalTrees, func(tree string) bool { return within(dir, tree) }) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
