//go:build corpus

package origin

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// urlCase is an entry of the web platform tests' urltestdata.json.
type urlCase struct {
	Input, Base, Href, Protocol, Host string
	Failure                           bool
}

func TestCorpusOriginsAgreeWithTheBrowserOrAreRefused(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(os.Getenv("POLDER_CORPUS"), "urltestdata.json"))
	if err != nil {
		t.Fatal(err)
	}
	var entries []json.RawMessage
	if err := json.Unmarshal(data, &entries); err != nil {
		t.Fatal(err)
	}
	var agreed, refusedValid, refusedOther int
	for _, entry := range entries {
		if entry[0] == '"' {
			continue // a comment
		}
		var c urlCase
		if err := json.Unmarshal(entry, &c); err != nil {
			t.Fatal(err)
		}
		want := ""
		if !c.Failure && (c.Protocol == "http:" || c.Protocol == "https:") {
			want = c.Protocol + "//" + c.Host
		}
		// Polder is given addresses without a base: by the model, or resolved by the browser.
		addresses := []string{c.Href}
		if !leansOnBase(c) {
			addresses = append(addresses, c.Input)
		}
		for _, address := range addresses {
			got, err := Parse(address)
			switch {
			case address == "":
			case err == nil && got.String() == want:
				agreed++
			case err == nil:
				t.Errorf("Parse(%q) = %s, the browser says %q", address, got, want)
			case want != "":
				refusedValid++
				t.Logf("refused although valid: %q", address)
			default:
				refusedOther++
			}
		}
	}
	t.Logf("%d agreed, %d valid ones refused, %d invalid or not http(s) refused", agreed, refusedValid, refusedOther)
	if agreed < 10*refusedValid || agreed == 0 {
		t.Error("too many valid addresses are refused")
	}
}

// leansOnBase reports whether the input is relative to its base, as "/a" and "http:a" are.
func leansOnBase(c urlCase) bool {
	scheme := split(c.Input).scheme
	_, rest, _ := strings.Cut(strings.ReplaceAll(c.Input, `\`, "/"), ":")
	return c.Base != "" && (scheme == "" || strings.HasPrefix(c.Base, scheme+":") && !strings.HasPrefix(rest, "//"))
}
