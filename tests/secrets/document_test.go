package secrets

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"polder/tests/rig"
)

func TestEveryTestThatTheThreatModelNamesExists(t *testing.T) {
	root, err := rig.Root()
	must(t, err)
	tree := os.DirFS(root)
	var sources strings.Builder
	for _, dir := range []string{"internal", "tests"} {
		must(t, fs.WalkDir(tree, dir, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(tree, path)
			sources.Write(source)
			return err
		}))
	}
	document, err := fs.ReadFile(tree, "docs/security.md")
	must(t, err)
	names := regexp.MustCompile(`\bTest[A-Z]\w+`).FindAllString(string(document), -1)
	if len(names) == 0 {
		t.Error("docs/security.md names no test")
	}
	for _, name := range names {
		if !strings.Contains(sources.String(), "func "+name+"(") {
			t.Errorf("docs/security.md names %s, which does not exist", name)
		}
	}
}
