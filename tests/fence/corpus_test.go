//go:build corpus

package fence

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"polder/internal/origin"
	"polder/tests/rig"
)

// The browser only parses these addresses. None is loaded.
func TestCorpusOriginsAreThoseOfTheRealBrowserOrRefused(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(os.Getenv("POLDER_CORPUS"), "urltestdata.json"))
	if err != nil {
		t.Fatal(err)
	}
	var entries []json.RawMessage
	if err := json.Unmarshal(data, &entries); err != nil {
		t.Fatal(err)
	}
	var addresses []string
	for _, entry := range entries {
		var c struct{ Input, Href string }
		if entry[0] == '"' {
			continue // a comment
		}
		if err := json.Unmarshal(entry, &c); err != nil {
			t.Fatal(err)
		}
		addresses = append(addresses, c.Input, c.Href)
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)

	browser := machine.Dial(t)
	tab, session := browser.NewTab("")
	defer browser.Call("", "Target.closeTarget", rig.Params{"targetId": tab}, nil)
	list, _ := json.Marshal(addresses)
	parsed := browser.Eval(session, `JSON.stringify(`+string(list)+`.map(a => URL.parse(a)).map(u => /^https?:$/.test(u?.protocol) ? u.origin : ""))`)
	var origins []string
	if err := json.Unmarshal([]byte(parsed), &origins); err != nil {
		t.Fatal(err)
	}
	var agreed, stricter, neither int
	for i, address := range addresses {
		switch got, err := origin.Parse(address); {
		case err == nil && got.String() == origins[i]:
			agreed++
		case err == nil:
			t.Errorf("Parse(%q) = %s, the browser says %q", address, got, origins[i])
		case origins[i] != "":
			stricter++
			t.Logf("refused, though the browser reads %s in %q", origins[i], address)
		default:
			neither++
		}
	}
	t.Logf("%d addresses: %d with the same origin, %d that only Polder refuses, %d with no http(s) origin in either", len(addresses), agreed, stricter, neither)
	if agreed <= stricter {
		t.Error("too many addresses are refused")
	}
}
