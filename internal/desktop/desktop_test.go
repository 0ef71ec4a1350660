package desktop_test

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"polder/internal/desktop"
)

// setEnv leaves only the given NAME=value pairs, and a runtime directory with no bus.
func setEnv(t *testing.T, pairs ...string) {
	t.Helper()
	for name := range strings.FieldsSeq(`DBUS_SESSION_BUS_ADDRESS DISPLAY XAUTHORITY WAYLAND_DISPLAY
		XDG_CURRENT_DESKTOP LC_ALL LC_MESSAGES LANG LANGUAGE`) {
		t.Setenv(name, "")
	}
	t.Setenv("XDG_RUNTIME_DIR", "/nonexistent")
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

func TestStrippedServerFindsTheRecordedDesktop(t *testing.T) {
	run := t.TempDir()
	setEnv(t, "DBUS_SESSION_BUS_ADDRESS=unix:path=/a", "DISPLAY=:7", "XAUTHORITY=/x",
		"XDG_CURRENT_DESKTOP=ubuntu:GNOME", "LANG=fr_FR.UTF-8")
	want := desktop.Current()
	if err := desktop.Record(run); err != nil {
		t.Fatal(err)
	}

	setEnv(t, "LANG=C.UTF-8")
	got := desktop.Find(run)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if !got.HasDisplay() || !got.Is("gnome") || got.Is("KDE") {
		t.Errorf("misread %+v", got)
	}

	setEnv(t, "DISPLAY=:9")
	if got := desktop.Find(run); got.Display != ":9" || got.XAuthority != "" {
		t.Errorf("another display took the recorded authority: %+v", got)
	}
}

func TestUnusableRecordIsIgnored(t *testing.T) {
	setEnv(t)
	for _, content := range []string{"", "{", `{"version":2,"display":":1"}`} {
		run := t.TempDir()
		if err := os.WriteFile(filepath.Join(run, "desktop.json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := desktop.Find(run); got.HasDisplay() {
			t.Errorf("%q gave %+v", content, got)
		}
	}
}

func TestBusInTheRuntimeDirectory(t *testing.T) {
	dir := t.TempDir()
	setEnv(t, "XDG_RUNTIME_DIR="+dir)
	if bus := desktop.Current().Bus; bus != "" {
		t.Fatalf("found %q with no socket", bus)
	}
	listener, err := net.Listen("unix", filepath.Join(dir, "bus"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	if bus, want := desktop.Current().Bus, "unix:path="+dir+"/bus"; bus != want {
		t.Errorf("bus = %q, want %q", bus, want)
	}
}

func TestLanguages(t *testing.T) {
	for env, want := range map[string][]string{
		"LANG=de_AT.UTF-8":                    {"de"},
		"LANG=de_AT.UTF-8 LC_MESSAGES=es_MX":  {"es"},
		"LANG=en_GB.UTF-8 LANGUAGE=ca:es_ES":  {"ca", "es", "en"},
		"LC_ALL=C LANG=fr_FR LANGUAGE=fr:spa": nil,
	} {
		setEnv(t, strings.Fields(env)...)
		if got := desktop.Current().Languages(); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", env, got, want)
		}
	}
}
