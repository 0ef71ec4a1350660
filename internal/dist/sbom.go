package dist

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	cdx "github.com/CycloneDX/cyclonedx-go"
)

// WriteSBOM writes a build's bill of materials into dir, as CycloneDX, and returns its path.
func (r *Release) WriteSBOM(b *Build, dir string) (string, error) {
	var components []cdx.Component
	graph := []cdx.Dependency{{Ref: name + "-package", Dependencies: &programs}}
	for _, program := range programs {
		sum, err := digest(b.path(program))
		if err != nil {
			return "", err
		}
		components = append(components, cdx.Component{
			BOMRef: program, Type: cdx.ComponentTypeApplication, Name: program, Version: r.Version.String(),
			Hashes: &[]cdx.Hash{{Algorithm: cdx.HashAlgoSHA256, Value: sum}},
		})
		var links []string
		for _, m := range b.modules {
			if slices.Contains(m.programs, program) {
				links = append(links, m.purl())
			}
		}
		graph = append(graph, cdx.Dependency{Ref: program, Dependencies: &links})
	}
	for _, m := range b.modules {
		components = append(components, cdx.Component{
			BOMRef: m.purl(), Type: cdx.ComponentTypeLibrary, Name: m.path, Version: m.version, PackageURL: m.purl(),
			Description: embedded[m.path],
			Licenses:    &cdx.Licenses{{Expression: strings.Join(m.licence.ids, " AND ")}},
		})
	}

	bom := cdx.NewBOM()
	bom.Components, bom.Dependencies = &components, &graph
	bom.Metadata = &cdx.Metadata{
		Timestamp: r.Time.Format(time.RFC3339),
		Component: &cdx.Component{
			BOMRef: graph[0].Ref, Type: cdx.ComponentTypeApplication, Name: name, Version: r.Version.String(),
			Licenses:   &cdx.Licenses{{Expression: ownLicence}},
			Properties: &[]cdx.Property{{Name: "polder:architecture", Value: b.Arch}},
		},
	}
	var out bytes.Buffer
	if err := cdx.NewBOMEncoder(&out, cdx.BOMFileFormatJSON).SetPretty(true).EncodeVersion(bom, cdx.SpecVersion1_6); err != nil {
		return "", err
	}
	path := filepath.Join(dir, fmt.Sprintf("%s-%s-%s.cdx.json", name, r.Version, b.Arch))
	return path, writeFile(path, out.Bytes(), 0o644)
}

func (m module) purl() string { return "pkg:golang/" + m.path + "@" + url.QueryEscape(m.version) }

// WriteSums writes SHA256SUMS into dir, for files that are there.
func WriteSums(dir string, paths []string) error {
	var out []byte
	for _, path := range slices.Sorted(slices.Values(paths)) {
		sum, err := digest(path)
		if err != nil {
			return err
		}
		out = fmt.Appendf(out, "%s  %s\n", sum, filepath.Base(path))
	}
	return writeFile(filepath.Join(dir, "SHA256SUMS"), out, 0o644)
}

func digest(path string) (string, error) {
	data, err := os.ReadFile(path)
	return fmt.Sprintf("%x", sha256.Sum256(data)), err
}
