//go:build corpus

package secrets

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type labelledField struct {
	Value, Kind string
	Sensitive   bool
}

type tally struct{ wrong, all int }

func TestCorpusForms(t *testing.T) {
	dir := os.Getenv("POLDER_CORPUS")
	data, err := os.ReadFile(filepath.Join(dir, "forms.json"))
	must(t, err)
	var index map[string][]labelledField
	must(t, json.Unmarshal(data, &index))
	s := newScene(t)
	s.web.Handle("/forms/", http.FileServer(http.Dir(dir)))

	var passwords, others, ordinary tally
	for _, file := range slices.Sorted(maps.Keys(index)) {
		read := s.everything(s.Go(s.shop + "/forms/" + file))
		for _, field := range index[file] {
			group := &ordinary
			if field.Kind == "password" {
				group = &passwords
			} else if field.Sensitive {
				group = &others
			}
			group.all++
			if strings.Contains(read, field.Value) == field.Sensitive {
				group.wrong++
				t.Logf("%s: %s %s is misjudged", file, field.Kind, field.Value)
			}
		}
	}
	t.Logf("%d forms: %d of %d passwords returned, %d of %d other secrets returned, %d of %d ordinary values missing",
		len(index), passwords.wrong, passwords.all, others.wrong, others.all, ordinary.wrong, ordinary.all)
	if passwords.all == 0 || passwords.wrong > 0 || others.wrong*100 > others.all || ordinary.wrong*50 > ordinary.all {
		t.Error("want no password, at most 1 % of other secrets returned, and at most 2 % of ordinary values missing")
	}
}
