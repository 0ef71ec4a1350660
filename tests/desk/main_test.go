package desk_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"polder/internal/confirm"
	"polder/internal/confirm/ask"
	"polder/internal/gate"
	"polder/internal/profile"
	"polder/tests/desk"
	"polder/tests/rig"
)

func TestMain(m *testing.M) {
	desk.RunSideBySide()
	// Polder must not pass these on: they change what zenity's exit status means.
	if err := errors.Join(os.Setenv("ZENITY_ESC", "7"), os.Setenv("ZENITY_CANCEL", "7")); err != nil {
		panic(err)
	}
	// The dialogs keep their settings out of the real home.
	config, err := os.MkdirTemp("", "polder-desk-config-")
	if err := errors.Join(err, os.Setenv("XDG_DATA_HOME", config), os.Setenv("XDG_CONFIG_HOME", config)); err != nil {
		panic(err)
	}
	defer os.RemoveAll(config)
	m.Run()
}

var payment = confirm.Question{
	Kind: confirm.LockedAction, Origin: "https://shop.test", Tool: "click",
	Category: gate.Payment, Reasons: []gate.Reason{gate.ByWording}, Label: "Pay now", Amounts: []string{"€49.00"},
}

// settings name the given channels, or else all of them in the default order.
func settings(d *desk.Desk, channels ...string) ask.Settings {
	if len(channels) == 0 {
		channels = profile.Channels()
	}
	return ask.Settings{Channels: channels, Timeout: rig.Patience, Desktop: d.Desktop}
}

// pending is a question that is being asked.
type pending struct {
	t        *testing.T
	answer   chan confirm.Answer
	withdraw context.CancelFunc
}

func put(t *testing.T, s ask.Settings, q confirm.Question) pending {
	ctx, cancel := context.WithCancel(t.Context())
	p := pending{t, make(chan confirm.Answer, 1), cancel}
	go func() { p.answer <- ask.Ask(ctx, s, q) }()
	return p
}

func (p pending) expect(outcome confirm.Outcome, channel string) {
	p.t.Helper()
	select {
	case got := <-p.answer:
		if got.Outcome != outcome || got.Channel != channel {
			p.t.Fatalf("got %+v, want %s on %q", got, outcome, channel)
		}
	case <-time.After(rig.Patience):
		p.t.Fatalf("no answer, want %s on %q", outcome, channel)
	}
}
