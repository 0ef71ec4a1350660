package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"polder/internal/operator/procs"
)

// Processes returns those that the rig's programs started, however detached.
// The browser's helpers overwrite their environment, but work in the vault.
func (r *Rig) Processes() []procs.Process {
	inVault := procs.Using(r.Vault.Run())
	return procs.Find(func(p procs.Process) bool {
		return p.PID != os.Getpid() && (strings.Contains(strings.Join(p.Args, " "), r.Vault.SecretsDir()) ||
			slices.ContainsFunc(inVault, func(user procs.Process) bool { return user.PID == p.PID }))
	})
}

// Playing returns the rig's processes in a role: "browser", "renderer", "relay" or "gocryptfs".
func (r *Rig) Playing(role string) []procs.Process {
	lock := ""
	if role == "browser" {
		lock, _ = os.Readlink(filepath.Join(r.Vault.BrowserProfile(), "SingletonLock"))
	}
	return slices.DeleteFunc(r.Processes(), func(p procs.Process) bool {
		switch role {
		case "browser":
			return !strings.HasSuffix(lock, "-"+strconv.Itoa(p.PID))
		case "renderer":
			return !strings.Contains(strings.Join(p.Args, " "), "--type=renderer")
		case "relay":
			return len(p.Args) < 2 || p.Args[1] != "relay"
		}
		return filepath.Base(p.Args[0]) != role
	})
}

// Process returns the one process in a role.
func (r *Rig) Process(t testing.TB, role string) procs.Process {
	t.Helper()
	found := r.Playing(role)
	if len(found) == 0 {
		t.Fatalf("no %s among %v", role, r.Processes())
	}
	return found[0]
}

// Kill ends processes without warning, and waits until they have gone.
func Kill(t testing.TB, victims ...procs.Process) {
	t.Helper()
	for _, p := range victims {
		_ = syscall.Kill(p.PID, syscall.SIGKILL) // it may have ended with the one before
	}
	Eventually(t, fmt.Sprint(victims, " to end"), func() bool { return !slices.ContainsFunc(victims, procs.Process.Alive) })
}
