// Package notification asks through a notification with buttons, sent to the
// daemon that owns org.freedesktop.Notifications.
package notification

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"polder/internal/confirm"
	"polder/internal/confirm/bus"
)

const (
	service = "org.freedesktop.Notifications"
	path    = "/org/freedesktop/Notifications"

	critical       byte   = 2
	neverExpires   int32  = 0
	closedByExpiry uint32 = 1
)

// Channel notifies on the session bus at the address Bus.
type Channel struct {
	Bus string
	// Insist accepts a daemon that keeps the buttons in a menu. It is for an
	// operator whose profile names no other channel.
	Insist bool
}

// Probe implements confirm.Channel.
func (c Channel) Probe(ctx context.Context) error {
	daemon, err := bus.Dial(ctx, c.Bus, service)
	if err != nil {
		return err
	}
	defer daemon.Close()

	capabilities, err := capabilitiesOf(ctx, daemon)
	if err != nil {
		return err
	}
	var name, vendor, version, specification string
	err = daemon.Call(ctx, path, service+".GetServerInformation").Store(&name, &vendor, &version, &specification)
	switch {
	case err != nil:
		return fmt.Errorf("the notification daemon does not answer: %w", err)
	case !slices.Contains(capabilities, "actions") || !slices.Contains(capabilities, "body"):
		return errors.New("the notification daemon cannot show text with buttons")
	case daemon.IsSet(ctx, path, "org.dunstproject.cmd0", "paused"):
		return errors.New("notifications are paused") // and Notify would succeed all the same
	case !c.Insist && drawsNoButtons(name):
		return fmt.Errorf("%s draws no buttons", strings.ToLower(name))
	}
	return nil
}

// drawsNoButtons names the daemons that claim "actions" but leave them to a menu or a key.
func drawsNoButtons(name string) bool {
	return slices.Contains([]string{"dunst", "mako", "fnott", "wired"}, strings.ToLower(name))
}

func capabilitiesOf(ctx context.Context, daemon *bus.Service) ([]string, error) {
	var capabilities []string
	if err := daemon.Call(ctx, path, service+".GetCapabilities").Store(&capabilities); err != nil {
		return nil, fmt.Errorf("the notification daemon does not answer: %w", err)
	}
	return capabilities, nil
}

// Show implements confirm.Channel.
func (c Channel) Show(ctx context.Context, p confirm.Prompt, shown func()) (confirm.Outcome, error) {
	daemon, err := bus.Dial(ctx, c.Bus, service)
	if err != nil {
		return "", err
	}
	defer daemon.Close()
	capabilities, err := capabilitiesOf(ctx, daemon)
	if err != nil {
		return "", err
	}
	body := strings.Join(p.Brief, "\n")
	if slices.Contains(capabilities, "body-markup") {
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	} else {
		body = WithoutMarkup(body) // dunst then strips what looks like a tag
	}

	// There are always two actions or more, and none is "default": a click on
	// the body fires a lone or default action.
	actions := []string{rand.Text(), p.Refuse}
	grants := map[string]confirm.Outcome{}
	for _, grant := range p.Grants {
		key := rand.Text()
		actions, grants[key] = append(actions, key, grant.Label), grant.Outcome
	}
	hints := map[string]dbus.Variant{
		"urgency":       dbus.MakeVariant(critical), // shown also under "do not disturb"
		"desktop-entry": dbus.MakeVariant("polder"),
		"transient":     dbus.MakeVariant(true), // the daemon's log is outside the vault
	}
	// The call outlives ctx, as only its reply tells what to withdraw.
	var id uint32
	err = daemon.Call(context.WithoutCancel(ctx), path, service+".Notify",
		"Polder", uint32(0), "dialog-question", p.Title, body, actions, hints, neverExpires).Store(&id)
	if err != nil {
		return "", fmt.Errorf("the notification was not accepted: %w", err)
	}
	shown()
	defer daemon.Withdraw(ctx, path, service+".CloseNotification", id)
	return await(ctx, daemon, id, grants)
}

func await(ctx context.Context, daemon *bus.Service, id uint32, grants map[string]confirm.Outcome) (confirm.Outcome, error) {
	for {
		signal, err := daemon.Next(ctx)
		switch {
		case ctx.Err() != nil:
			return confirm.Withdrawn, nil
		case err != nil:
			return "", err
		case len(signal.Body) != 2 || signal.Body[0] != any(id):
			continue
		}
		switch signal.Name {
		case service + ".ActionInvoked":
			key, _ := signal.Body[1].(string)
			if outcome, granted := grants[key]; granted {
				return outcome, nil
			}
			return confirm.Refused, nil
		case service + ".NotificationClosed":
			if signal.Body[1] == any(closedByExpiry) {
				return confirm.Expired, nil
			}
			return confirm.Refused, nil
		}
	}
}

// WithoutMarkup swaps in look-alikes, for where some daemons would read the
// body as markup and others would show its escapes.
func WithoutMarkup(body string) string {
	return strings.NewReplacer("<", "‹", ">", "›", "&", "+").Replace(body)
}
