package desk_test

import (
	"strings"
	"testing"

	"polder/tests/desk"
	"polder/tests/rig"
)

func TestConfirmTestCommand(t *testing.T) {
	t.Parallel()
	r := rig.Bare(t)
	for _, c := range []struct {
		args []string
		exit int
		says string
	}{
		{nil, 1, "polder: confirmation_unavailable: "},
		{[]string{"--channel", "elicitation"}, 1, "client_does_not_auto_confirm"},
		{[]string{"--channel", "pigeon"}, 2, "portal, notification"},
	} {
		if got := r.Polder(append([]string{"confirm-test"}, c.args...)...); got.Exit != c.exit || !strings.Contains(got.Stderr, c.says) {
			t.Errorf("%v with no desktop: %+v", c.args, got)
		}
	}

	d := desk.Start(t, desk.Portal)
	try := func(answer func(*desk.Window), want string, args ...string) {
		t.Helper()
		ended := make(chan rig.Result, 1)
		go func() { ended <- r.Polder(append([]string{"confirm-test"}, args...)...) }()
		answer(d.Window())
		if got := <-ended; got.Exit != 0 || got.Stdout != want {
			t.Errorf("%v: %+v, want %q", args, got, want)
		}
		d.AwaitClear()
	}

	// The bus is in the runtime directory, and nothing else leads to the desk.
	r.Env = append(r.Env, "DBUS_SESSION_BUS_ADDRESS=", "XDG_RUNTIME_DIR="+d.Desktop.RuntimeDir)
	try((*desk.Window).Approve, "Channel: portal\nAnswer: approved\n")
	r.Env = append(r.Env, d.Env()...)
	try((*desk.Window).Refuse, "Channel: dialog\nAnswer: refused\n", "--channel", "dialog")
}
