// Package portal asks through the Access dialog of the desktop portal's gtk
// back end. No other back end will do: KDE's approves on Enter, and GNOME's
// cannot be taken down.
package portal

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"polder/internal/confirm"
	"polder/internal/confirm/bus"
)

const (
	service = "org.freedesktop.impl.portal.desktop.gtk"
	path    = "/org/freedesktop/portal/desktop"

	granted    uint32 = 0
	scopeGroup        = "scope"
)

// Channel shows the dialog on the session bus at the address Bus.
type Channel struct{ Bus string }

// Probe implements confirm.Channel.
func (c Channel) Probe(ctx context.Context) error {
	backEnd, err := bus.Dial(ctx, c.Bus, service)
	if err != nil {
		return err
	}
	defer backEnd.Close()
	var description string
	err = backEnd.Call(ctx, path, "org.freedesktop.DBus.Introspectable.Introspect").Store(&description)
	if err != nil || !strings.Contains(description, "AccessDialog") {
		return fmt.Errorf("%s offers no Access dialog", service)
	}
	return nil
}

// Show implements confirm.Channel.
func (c Channel) Show(ctx context.Context, p confirm.Prompt, shown func()) (confirm.Outcome, error) {
	backEnd, err := bus.Dial(ctx, c.Bus, service)
	if err != nil {
		return "", err
	}
	defer backEnd.Close()

	handle := dbus.ObjectPath(path + "/request/polder/" + rand.Text())
	call := backEnd.Object(path).Go("org.freedesktop.impl.portal.Access.AccessDialog", 0, nil,
		handle, "", "", p.Title, strings.Join(p.Facts, "\n"), strings.Join(p.Quotes, "\n"), options(p))
	shown()

	select {
	case <-ctx.Done():
		withdraw(ctx, backEnd, handle)
		return confirm.Withdrawn, nil
	case <-call.Done:
	}
	var response uint32
	var results map[string]dbus.Variant
	if err := call.Store(&response, &results); err != nil {
		return "", fmt.Errorf("the dialog failed: %w", err)
	}
	if response != granted {
		return confirm.Refused, nil
	}
	return chosenGrant(p, results), nil
}

// withdraw tries more than once, because the handle exists only when the back
// end has got round to the dialog, and the dialog outlives its caller.
func withdraw(ctx context.Context, backEnd *bus.Service, handle dbus.ObjectPath) {
	for deadline := time.Now().Add(3 * time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if backEnd.Withdraw(ctx, handle, "org.freedesktop.impl.portal.Request.Close") {
			return
		}
	}
}

// pair and radioGroup are the portal's (ss) and (ssa(ss)s).
type pair struct{ ID, Value string }

type radioGroup struct {
	ID, Label string
	Options   []pair
	Initial   string
}

func options(p confirm.Prompt) map[string]dbus.Variant {
	all := map[string]dbus.Variant{
		"deny_label":  dbus.MakeVariant(p.Refuse),
		"grant_label": dbus.MakeVariant(p.Allow),
		"modal":       dbus.MakeVariant(false),
		"icon":        dbus.MakeVariant("dialog-question-symbolic"),
	}
	if len(p.Grants) > 1 {
		group := radioGroup{ID: scopeGroup, Initial: string(p.Grants[0].Outcome)}
		for _, grant := range p.Grants {
			group.Options = append(group.Options, pair{string(grant.Outcome), grant.Label})
		}
		all["choices"] = dbus.MakeVariant([]radioGroup{group})
	}
	return all
}

// chosenGrant falls back on the narrowest grant.
func chosenGrant(p confirm.Prompt, results map[string]dbus.Variant) confirm.Outcome {
	var chosen any
	switch choices := results["choices"].Value().(type) {
	case [][]any: // a(ss), as documented
		if len(choices) == 1 && len(choices[0]) == 2 {
			chosen = choices[0][1]
		}
	case map[string]dbus.Variant: // as version 1.14 sends it
		chosen = choices[scopeGroup].Value()
	}
	for _, grant := range p.Grants {
		if chosen == any(string(grant.Outcome)) {
			return grant.Outcome
		}
	}
	return p.Grants[0].Outcome
}
