//go:build corpus

package gate_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCorpusOfButtonLabels(t *testing.T) {
	dir := os.Getenv("POLDER_CORPUS")
	if dir == "" {
		t.Fatal("POLDER_CORPUS must name the directory that holds button-labels.tsv")
	}
	checkLabels(t, filepath.Join(dir, "button-labels.tsv"))
}
