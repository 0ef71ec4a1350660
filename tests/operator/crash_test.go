package operator_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"

	"polder/internal/operator/procs"
	"polder/internal/operator/volume"
	"polder/tests/rig"
)

var crashes = []struct {
	name  string
	cause func(t *testing.T, m *machine)
	next  string
}{
	{"browser", func(t *testing.T, m *machine) { rig.Kill(t, m.Process(t, "browser")) }, "polder browser"},
	{"relay", func(t *testing.T, m *machine) { rig.Kill(t, m.Process(t, "relay")) }, "polder browser"},
	{"gocryptfs", func(t *testing.T, m *machine) { rig.Kill(t, m.Process(t, "gocryptfs")) }, "polder start"},
	{"relay and gocryptfs, over frozen helpers", func(t *testing.T, m *machine) {
		relay, daemon := m.Process(t, "relay"), m.Process(t, "gocryptfs")
		for _, p := range m.Processes() {
			if p.PID != daemon.PID {
				_ = syscall.Kill(p.PID, syscall.SIGSTOP)
			}
		}
		rig.Kill(t, relay, daemon)
	}, "polder start"},
}

func TestStartRecoversFromACrash(t *testing.T) {
	t.Parallel()
	m := durable(t)
	m.start()
	kept := filepath.Join(m.Vault.Uploads(), "kept")
	must(t, os.WriteFile(kept, []byte("still here"), 0o600))
	for _, crash := range crashes {
		t.Log("killing", crash.name)
		before := slices.DeleteFunc(m.Processes(), func(p procs.Process) bool { return filepath.Base(p.Args[0]) == "gocryptfs" })
		crash.cause(t, m)
		if all, _ := report(t, m.Rig); all.NextCommand != crash.next {
			t.Errorf("check suggests %q, want %q", all.NextCommand, crash.next)
		}
		m.start()
		c := m.Dial(t)
		if _, tab := c.NewTab(""); c.Eval(tab, "6*7") != "42" {
			t.Error("the browser does not work")
		}
		if left := slices.DeleteFunc(before, func(p procs.Process) bool { return !p.Alive() }); len(left) > 0 {
			t.Errorf("the old browser left %v", left)
		}
		if text, _ := os.ReadFile(kept); string(text) != "still here" {
			t.Errorf("the vault's file holds %q", text)
		}
	}
}

func TestCloseRecoversFromACrash(t *testing.T) {
	t.Parallel()
	m := durable(t)
	for _, crash := range crashes {
		t.Log("killing", crash.name)
		m.start()
		crash.cause(t, m)
		contains(t, m.MustPolder(t, "close"), "Vault closed")
		m.expectNothingLeft()
	}
}

func (m *machine) expectNothingLeft() {
	m.t.Helper()
	rig.Eventually(m.t, "every process to end", func() bool { return len(m.Processes()) == 0 })
	if (volume.Volume{MountDir: m.mountDir}).Mounted() {
		m.t.Fatal("the vault is still mounted")
	}
	if entries, err := os.ReadDir(m.mountDir); err != nil || len(entries) > 0 {
		m.t.Errorf("the mount point holds %v in clear (%v)", entries, err)
	}
}

func TestBrowserEndsWithALazyUnmount(t *testing.T) {
	t.Parallel()
	m := durable(t)
	m.start()
	m.Dial(t).NewTab(newSite(t, nil).URL)
	must(t, run("fusermount3", "-uz", m.mountDir).Err())
	// What the browser writes before the kill reaches it lands in the bare directory: polder-security(7) says so.
	rig.Eventually(t, "every process to end", func() bool { return len(m.Processes()) == 0 })
}

func TestTrialGoesOnAfterACrash(t *testing.T) {
	t.Parallel()
	r := rig.Start(t)
	r.MustPolder(t, "sites", "allow", "https://shop.example")
	old := filepath.Dir(r.Vault.SecretsDir())
	rig.Kill(t, r.Process(t, "gocryptfs"))

	result := r.Polder(append([]string{"start", "--"}, rig.BrowserFlags()...)...)
	must(t, result.Err())
	contains(t, result.Stderr, "making another")
	if _, err := os.Stat(old); err == nil {
		t.Errorf("%s was left", old)
	}
	if all, _ := report(t, r); !all.Ready || !strings.HasPrefix(all.NextCommand, "polder client ") {
		t.Errorf("%+v", all)
	}
	must(t, os.CopyFS(r.Home, fstest.MapFS{".cursor/mcp.json": {Data: []byte(`{"mcpServers": {"polder": {"command": "polder-mcp"}}}`)}}))
	if all, items := report(t, r); items["clients"].Detail != "cursor" || all.NextCommand != "polder journal" {
		t.Errorf("%+v", all)
	}
}

func TestStartsAtOnceMakeOneBrowser(t *testing.T) {
	t.Parallel()
	m := durable(t)
	var starts sync.WaitGroup
	for range 3 {
		starts.Go(func() {
			if err := m.Polder(m.startArgs()...).Err(); err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	relays := slices.DeleteFunc(m.Processes(), func(p procs.Process) bool { return len(p.Args) < 2 || p.Args[1] != "relay" })
	if len(relays) != 1 {
		t.Errorf("the relays are %v", relays)
	}
}
