package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"polder/internal/operator/procs"
	"polder/internal/operator/relay"
	"polder/internal/vault"
)

// KeeperCommand is the hidden command under which Keep runs.
const KeeperCommand = "relay"

const (
	readyReport   = "ready"
	startPatience = 90 * time.Second
	exitPatience  = 15 * time.Second
	vaultInterval = 2 * time.Second
)

type keeper struct {
	vault      *vault.Vault
	profileDir string
	log        *slog.Logger
	browser    *exec.Cmd
	exited     chan struct{}
}

// Keep runs the browser's command line until the browser exits, the vault goes
// away or ctx ends. It writes how the start went to report, and closes it.
func Keep(ctx context.Context, secretsDir string, commandLine []string, report *os.File) error {
	// The browser is killed when the thread that started it ends.
	runtime.LockOSThread()
	// The relay keeps next to nothing, and lives for days: its heap need not grow to the usual 4 MB.
	debug.SetGCPercent(25)
	err := keep(ctx, secretsDir, commandLine, func() {
		_, _ = report.WriteString(readyReport)
		// Replaced and not closed, so that no other file becomes stdout.
		_ = unix.Dup3(int(os.Stderr.Fd()), int(report.Fd()), 0)
	})
	if err != nil {
		_, _ = report.WriteString(err.Error())
	}
	return err
}

func keep(ctx context.Context, secretsDir string, commandLine []string, announce func()) error {
	v, err := vault.Open(secretsDir)
	if err != nil {
		return err
	}
	output, err := createLog(logPath(v))
	if err != nil {
		return err
	}
	k := &keeper{vault: v, log: slog.New(slog.NewTextHandler(output, nil)), exited: make(chan struct{})}
	for _, arg := range commandLine {
		if dir, ok := strings.CutPrefix(arg, profileFlag); ok {
			k.profileDir = dir
		}
	}
	k.browser = browserCommand(commandLine, output)
	ready, err := k.start(ctx, describe(commandLine))
	if err != nil {
		return err
	}
	defer k.stop()
	if !procs.Await(ctx, startPatience, func() bool { return closed(k.exited) || ready() }) {
		return cmp.Or(ctx.Err(), fmt.Errorf("it was not ready after %v", startPatience))
	}
	if closed(k.exited) {
		return fmt.Errorf("it ended with %v", k.browser.ProcessState)
	}
	announce()
	k.watch(ctx)
	return nil
}

func browserCommand(commandLine []string, output io.Writer) *exec.Cmd {
	cmd := exec.Command(commandLine[0], commandLine[1:]...)
	cmd.Stdout, cmd.Stderr = output, output
	cmd.WaitDelay = time.Second
	// Chromium puts a socket in TMPDIR and dies if its path is long. This is a
	// short name for the keeper's working directory, which is in the vault.
	cmd.Env = append(os.Environ(), fmt.Sprintf("TMPDIR=/proc/%d/cwd", os.Getpid()))
	// Left to notice its closed pipe, the browser would first let held requests go.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

// start starts the browser, and returns the test of its readiness.
func (k *keeper) start(ctx context.Context, b Browser) (ready func() bool, err error) {
	switch b.Mode {
	case Socket:
		ready, err = k.startRelay()
	case Port:
		ready = func() bool { return b.Answers(ctx, k.vault.SecretsDir()) }
	default:
		ready = func() bool {
			_, held := lockHolder(k.profileDir)
			return held
		}
	}
	if err == nil {
		err = k.browser.Start()
	}
	for _, childEnd := range k.browser.ExtraFiles {
		_ = childEnd.Close()
	}
	if err != nil {
		return nil, err
	}
	go func() {
		_ = k.browser.Wait()
		close(k.exited)
	}()
	return ready, nil
}

func (k *keeper) startRelay() (ready func() bool, err error) {
	browserIn, toBrowser, errIn := os.Pipe()
	fromBrowser, browserOut, errOut := os.Pipe()
	listener, errListen := k.vault.ListenRelay()
	if err := cmp.Or(errIn, errOut, errListen); err != nil {
		return nil, err
	}
	k.browser.ExtraFiles = []*os.File{browserIn, browserOut} // descriptors 3 and 4
	r := relay.New(fromBrowser, toBrowser, k.log)
	go r.Serve(listener)
	return func() bool { return closed(r.Ready()) }, nil
}

func (k *keeper) watch(ctx context.Context) {
	ticker := time.NewTicker(vaultInterval)
	defer ticker.Stop()
	remounted := mountChanges()
	for {
		select {
		case <-ctx.Done():
			return
		case <-k.exited:
			k.log.Info("the browser ended", "state", k.browser.ProcessState)
			return
		case <-ticker.C:
		case <-remounted:
		}
		// Without its vault the browser could remake its profile in clear.
		if err := vault.Verify(k.vault.SecretsDir()); err != nil && !errors.Is(err, vault.ErrStalled) {
			k.kill()
			return
		}
	}
}

// mountChanges signals each change of the mount table, for as long as the
// process lives, so that a lazy unmount is noticed at once.
func mountChanges() <-chan struct{} {
	changed := make(chan struct{})
	table, err := unix.Open("/proc/self/mountinfo", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	go func() {
		for err == nil || errors.Is(err, unix.EINTR) {
			if _, err = unix.Poll([]unix.PollFd{{Fd: int32(table), Events: unix.POLLPRI}}, -1); err == nil {
				changed <- struct{}{}
			}
		}
	}()
	return changed
}

// stop gives the browser time to save its cookies, then ends all that is left.
func (k *keeper) stop() {
	_ = os.Remove(k.vault.RelaySocket())
	if !closed(k.exited) && vault.Verify(k.vault.SecretsDir()) == nil {
		// Some browsers start through a script that stays their parent.
		pid := k.browser.Process.Pid
		if holder, held := lockHolder(k.profileDir); held {
			pid = holder.PID
		}
		_ = syscall.Kill(pid, syscall.SIGINT) // a full shutdown, where SIGTERM is a hurried one
		_ = syscall.Kill(pid, syscall.SIGCONT)
		select {
		case <-k.exited:
		case <-time.After(exitPatience):
		}
	}
	k.kill()
	<-k.exited
}

func (k *keeper) kill() { _ = syscall.Kill(-k.browser.Process.Pid, syscall.SIGKILL) }

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func logPath(v *vault.Vault) string { return filepath.Join(v.Run(), "browser.log") }
