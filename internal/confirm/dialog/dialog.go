// Package dialog asks through zenity or kdialog. The yes/no boxes of both
// approve on Enter, so it uses other boxes, whose default can be to refuse.
package dialog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"polder/internal/confirm"
	"polder/internal/desktop"
)

// Channel runs whichever of the two programs suits Desktop.
type Channel struct{ Desktop desktop.Env }

// A program shows a prompt as confirm.Channel.Show does.
type program struct {
	name string
	show func(ctx context.Context, env desktop.Env, p confirm.Prompt, shown func()) (confirm.Outcome, error)
}

func (c Channel) programs() ([]program, error) {
	if !c.Desktop.HasDisplay() {
		return nil, errors.New("no display was found")
	}
	preferred := []program{{"zenity", zenity}, {"kdialog", kdialog}}
	if c.Desktop.Is("KDE") || c.Desktop.Is("LXQt") {
		preferred[0], preferred[1] = preferred[1], preferred[0]
	}
	var installed []program
	for _, p := range preferred {
		if _, err := exec.LookPath(p.name); err == nil {
			installed = append(installed, p)
		}
	}
	if len(installed) == 0 {
		return nil, errors.New("neither zenity nor kdialog is installed")
	}
	return installed, nil
}

// Probe implements confirm.Channel.
func (c Channel) Probe(context.Context) error {
	_, err := c.programs()
	return err
}

// Show implements confirm.Channel.
func (c Channel) Show(ctx context.Context, p confirm.Prompt, shown func()) (confirm.Outcome, error) {
	programs, err := c.programs()
	if err != nil {
		return "", err
	}
	var failures []string
	for _, program := range programs {
		outcome, err := program.show(ctx, c.Desktop, p, shown)
		if ctx.Err() != nil {
			return confirm.Withdrawn, nil
		}
		if err == nil {
			return outcome, nil
		}
		failures = append(failures, fmt.Sprintf("%s %v", program.name, err))
	}
	return "", errors.New(strings.Join(failures, ", and "))
}

// exit is how a program ended.
type exit struct {
	code           int
	answer, stderr string
}

// run waits for a program, and ends it when ctx does. Any status but 0 and 1,
// which both programs use for answers, is an error.
func run(ctx context.Context, env desktop.Env, stdin *os.File, name string, args ...string) (exit, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env, cmd.Dir = environment(env), "/" // a directory in the vault would keep it from closing
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if stdin != nil {
		cmd.Stdin = stdin
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 2 * time.Second

	err := cmd.Run()
	if cmd.ProcessState == nil {
		return exit{}, fmt.Errorf("did not start: %w", err)
	}
	ended := exit{cmd.ProcessState.ExitCode(), strings.TrimSuffix(stdout.String(), "\n"), stderr.String()}
	if ended.code != 0 && ended.code != 1 {
		return exit{}, fmt.Errorf("failed (%v)", cmd.ProcessState)
	}
	return ended, nil
}

// environment is built from a list: ZENITY_ESC and its like change what an
// exit status means.
func environment(env desktop.Env) []string {
	if env.Bus == "" {
		env.Bus = "disabled:" // or the toolkit would start a bus and leave it running
	}
	variables := append(env.Variables(), "LC_ALL=C.UTF-8")
	for _, name := range []string{"HOME", "PATH", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS"} {
		if value, ok := os.LookupEnv(name); ok {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}
