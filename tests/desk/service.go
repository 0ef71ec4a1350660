package desk

import (
	"fmt"
	"path/filepath"
	"syscall"

	"polder/tests/rig"
)

// Service is a real program that owns a name on the bus. Zenity and kdialog
// need none: any desk can show them.
type Service struct {
	// Name is its name on the bus.
	Name string
	// pattern finds its program, wherever the architecture puts it.
	pattern string
}

// The services. PortalFront needs Portal and one of the notification daemons first.
var (
	Portal      = Service{"org.freedesktop.impl.portal.desktop.gtk", "/usr/lib*/xdg-desktop-portal-gtk"}
	PortalFront = Service{"org.freedesktop.portal.Desktop", "/usr/lib*/xdg-desktop-portal"}
	Notifyd     = Service{"org.freedesktop.Notifications", "/usr/lib/*/xfce4/notifyd/xfce4-notifyd"}
	Dunst       = Service{"org.freedesktop.Notifications", "/usr/bin/dunst"}
	xfconf      = Service{"org.xfce.Xfconf", "/usr/lib/*/xfce4/xfconf/xfconfd"}
)

// Run starts a service, and waits until it has its name.
func (d *Desk) Run(s Service) {
	d.t.Helper()
	cmd := d.command(d.program(s))
	switch s {
	case Notifyd:
		d.Install(xfconf)
	case Dunst:
		// Its menu of actions is any program that prints one of the lines it is given.
		config := fmt.Sprintf("[global]\ndmenu = /bin/grep -F -f %s\n", d.write(menuChoice, ""))
		cmd.Args = append(cmd.Args, "-config", d.write("dunstrc", config))
	case PortalFront:
		cmd.Env = append(cmd.Env, "XDG_CURRENT_DESKTOP=GNOME") // for which the gtk back end offers itself
	}
	d.launch(cmd)
	d.services[s.Name] = cmd
	rig.Eventually(d.t, s.Name, func() bool { return d.Owner(s) != "" })
}

// Install lets the bus start a service on demand, as most desktops do.
func (d *Desk) Install(s Service) {
	d.t.Helper()
	d.write("services/"+s.Name+".service", fmt.Sprintf("[D-BUS Service]\nName=%s\nExec=%s\n", s.Name, d.program(s)))
	if err := d.conn.BusObject().Call("org.freedesktop.DBus.ReloadConfig", 0).Err; err != nil {
		d.t.Fatal(err)
	}
}

// Kill ends a service that Run started, as a crash would.
func (d *Desk) Kill(s Service) {
	d.t.Helper()
	stop(d.services[s.Name], syscall.SIGKILL)
	rig.Eventually(d.t, "the end of "+s.Name, func() bool { return d.Owner(s) == "" })
}

// Owner returns the unique name of a running service, or nothing.
func (d *Desk) Owner(s Service) string {
	var owner string
	_ = d.conn.BusObject().Call("org.freedesktop.DBus.GetNameOwner", 0, s.Name).Store(&owner)
	return owner
}

func (d *Desk) program(s Service) string {
	d.t.Helper()
	found, _ := filepath.Glob(s.pattern)
	if len(found) == 0 {
		d.t.Fatalf("%s is missing; `make test` installs what the tests need", s.pattern)
	}
	return found[0]
}

const menuChoice = "menu-choice"

// KillBus ends the session bus without warning.
func (d *Desk) KillBus() {
	d.t.Helper()
	var pid uint32
	if err := d.conn.BusObject().Call("org.freedesktop.DBus.GetConnectionUnixProcessID", 0, "org.freedesktop.DBus").Store(&pid); err != nil {
		d.t.Fatal(err)
	}
	if err := syscall.Kill(int(pid), syscall.SIGKILL); err != nil {
		d.t.Fatal(err)
	}
}
