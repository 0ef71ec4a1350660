// Package portalnotify asks through the desktop portal's notifications. The
// portal reports neither a dismissal nor a failure to show, so both end in the
// timeout.
package portalnotify

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/godbus/dbus/v5"

	"polder/internal/confirm"
	"polder/internal/confirm/bus"
	"polder/internal/confirm/notification"
)

const (
	service = "org.freedesktop.portal.Desktop"
	path    = "/org/freedesktop/portal/desktop"
	iface   = "org.freedesktop.portal.Notification"
	// appID is the name of the installed polder.desktop.
	appID = "polder"
)

// Channel notifies on the session bus at the address Bus.
type Channel struct {
	Bus string
	// Insist is as in package notification.
	Insist bool
}

// Probe implements confirm.Channel.
func (c Channel) Probe(ctx context.Context) error {
	// The portal hands the notification to the daemon and keeps quiet if that fails.
	if err := notification.Channel(c).Probe(ctx); err != nil {
		return err
	}
	portal, err := bus.Dial(ctx, c.Bus, service)
	if err != nil {
		return err
	}
	defer portal.Close()
	if portal.Call(ctx, path, "org.freedesktop.DBus.Properties.Get", iface, "version").Err != nil {
		return fmt.Errorf("%s offers no notifications", service)
	}
	return nil
}

// Show implements confirm.Channel.
func (c Channel) Show(ctx context.Context, p confirm.Prompt, shown func()) (confirm.Outcome, error) {
	portal, err := bus.Dial(ctx, c.Bus, service)
	if err != nil {
		return "", err
	}
	defer portal.Close()
	// Portals before 1.19.4 have no registry, and need none.
	portal.Call(ctx, path, "org.freedesktop.host.portal.Registry.Register", appID, map[string]dbus.Variant{})

	buttons := []map[string]dbus.Variant{button(p.Refuse, rand.Text())}
	grants := map[string]confirm.Outcome{}
	for _, grant := range p.Grants {
		action := rand.Text()
		buttons, grants[action] = append(buttons, button(grant.Label, action)), grant.Outcome
	}
	id := rand.Text() // an id that is still pending crashes the gtk back end
	defer portal.Withdraw(ctx, path, iface+".RemoveNotification", id)
	err = portal.Call(context.WithoutCancel(ctx), path, iface+".AddNotification", id, map[string]dbus.Variant{
		"title":    dbus.MakeVariant(p.Title),
		"body":     dbus.MakeVariant(notification.WithoutMarkup(strings.Join(p.Brief, "\n"))),
		"priority": dbus.MakeVariant("urgent"),
		"buttons":  dbus.MakeVariant(buttons),
	}).Err
	if err != nil {
		return "", fmt.Errorf("the notification was not accepted: %w", err)
	}
	shown()

	for {
		signal, err := portal.Next(ctx)
		switch {
		case ctx.Err() != nil:
			return confirm.Withdrawn, nil
		case err != nil:
			return "", err
		case signal.Name != iface+".ActionInvoked" || len(signal.Body) < 2 || signal.Body[0] != any(id):
			continue
		}
		action, _ := signal.Body[1].(string)
		if outcome, granted := grants[action]; granted {
			return outcome, nil
		}
		return confirm.Refused, nil
	}
}

func button(label, action string) map[string]dbus.Variant {
	return map[string]dbus.Variant{"label": dbus.MakeVariant(label), "action": dbus.MakeVariant(action)}
}
