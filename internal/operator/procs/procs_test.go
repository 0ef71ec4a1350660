package procs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"polder/internal/operator/procs"
)

func TestAProcessUsesItsDirectoryEvenAfterThatHasGone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "scratch")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	sleeper := exec.CommandContext(t.Context(), "sleep", "600")
	sleeper.Dir = dir
	if err := sleeper.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = sleeper.Wait() })
	if err := os.Remove(dir); err != nil {
		t.Fatal(err)
	}

	// Its arguments can be read only once it has finished starting.
	if !procs.Await(t.Context(), 10*time.Second, func() bool {
		users := procs.Using(dir)
		return len(users) == 1 && users[0].PID == sleeper.Process.Pid
	}) {
		t.Errorf("its users are %v, want process %d", procs.Using(dir), sleeper.Process.Pid)
	}
	if users := procs.Using(dir[:len(dir)-1]); len(users) > 0 {
		t.Errorf("a directory with a shorter name is used by %v", users)
	}
}
