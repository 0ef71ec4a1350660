package desk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"polder/tests/rig"
)

// The programs that can draw a question, by window class.
const (
	ByPortal  = "xdg-desktop-portal-gtk"
	ByNotifyd = "xfce4-notifyd"
	ByDunst   = "dunst"
	ByZenity  = "zenity"
	ByKDialog = "kdialog"
)

// readingTime outlasts the second in which an approval is taken for a slip.
const readingTime = 1200 * time.Millisecond

// Window is a question on the screen.
type Window struct {
	// Program is one of the By constants.
	Program string

	desk *Desk
	id   string
	// pid tells apart two runs of a program, whose windows get the same id.
	pid  string
	seen time.Time
}

// Window waits for a question to be on the screen.
func (d *Desk) Window() *Window {
	d.t.Helper()
	var w *Window
	rig.Eventually(d.t, "a question on the screen", func() bool {
		w = d.Showing()
		return w != nil
	})
	return w
}

// Showing returns the question that is on the screen now, or nil.
func (d *Desk) Showing() *Window {
	programs := []string{ByPortal, ByNotifyd, ByDunst, ByZenity, ByKDialog}
	if d.search(strings.Join(programs, "|")) == "" {
		return nil
	}
	for _, program := range programs {
		if id := d.search(program); id != "" {
			pid, _ := d.command("xdotool", "getwindowpid", id).Output()
			return &Window{Program: program, desk: d, id: id, pid: string(pid), seen: time.Now()}
		}
	}
	return nil
}

// AwaitClear waits until no question is on the screen.
func (d *Desk) AwaitClear() {
	d.t.Helper()
	rig.Eventually(d.t, "the question to leave the screen", func() bool { return d.Showing() == nil })
}

func (d *Desk) search(class string) (id string) {
	out, _ := d.command("xdotool", "search", "--onlyvisible", "--limit", "1", "--class", "^("+class+")$").Output()
	return strings.TrimSpace(string(out))
}

// Is reports whether both are the same window.
func (w *Window) Is(other *Window) bool {
	return w.id == other.id && (w.pid == other.pid || w.pid == "")
}

// Read lets the first second pass.
func (w *Window) Read() { time.Sleep(time.Until(w.seen.Add(readingTime))) }

// Approve reads the question, then says yes as a person would. Where grants
// are buttons it presses the last, and where they are a list it takes the first.
func (w *Window) Approve() {
	w.desk.t.Helper()
	w.Read()
	w.ApproveAtOnce()
}

// ApproveAtOnce is Approve without the time to read.
func (w *Window) ApproveAtOnce() {
	w.desk.t.Helper()
	switch w.Program {
	case ByKDialog:
		w.Press("Down", "Return")
	case ByDunst:
		w.chooseFromMenu("Allow")
	default:
		w.clickButton(50)
	}
}

// Always answers a question about a new site with "Always allow".
func (w *Window) Always() {
	w.desk.t.Helper()
	w.Read()
	switch w.Program {
	case ByKDialog:
		w.Press("Down")
	case ByPortal:
		_, height := w.size()
		w.click(150, height-70, "1") // the lower radio button
	}
	w.ApproveAtOnce()
}

// Refuse presses the button that refuses.
func (w *Window) Refuse() {
	w.desk.t.Helper()
	switch w.Program {
	case ByKDialog:
		w.Press("Return")
	case ByDunst:
		w.chooseFromMenu("Refuse")
	case ByPortal:
		width, _ := w.size()
		w.clickButton(width * 3 / 4)
	default:
		w.clickButton(145)
	}
}

// Close closes a window through the window manager, and dismisses a
// notification with a click on its text.
func (w *Window) Close() {
	w.desk.t.Helper()
	if w.Program == ByNotifyd || w.Program == ByDunst {
		w.click(120, 40, "1")
		return
	}
	w.Press("alt+F4")
}

// Press gives the window the focus and presses keys, by xdotool's names for them.
func (w *Window) Press(keys ...string) {
	w.desk.t.Helper()
	w.desk.Do("xdotool", "windowactivate", "--sync", w.id)
	w.desk.Do("xdotool", append([]string{"key"}, keys...)...)
}

// AwaitGone waits until this window has left the screen, though another may follow it.
func (w *Window) AwaitGone() {
	w.desk.t.Helper()
	rig.Eventually(w.desk.t, "the window to close", func() bool { return w.desk.search(w.Program) != w.id })
}

// Screenshot saves the window as a PNG file.
func (w *Window) Screenshot(path string) {
	w.desk.t.Helper()
	w.desk.Do("import", "-window", w.id, path)
}

// clickButton clicks in the row of buttons, that far from the right edge.
func (w *Window) clickButton(left int) {
	w.desk.t.Helper()
	const buttonRow = 24
	width, height := w.size()
	w.click(width-left, height-buttonRow, "1")
}

func (w *Window) click(x, y int, button string) {
	w.desk.t.Helper()
	w.desk.Do("xdotool", "mousemove", "--window", w.id, strconv.Itoa(x), strconv.Itoa(y), "sleep", "0.05", "click", button)
}

func (w *Window) chooseFromMenu(label string) {
	w.desk.t.Helper()
	w.desk.write(menuChoice, "#"+label+" (")
	w.click(120, 40, "2")
}

func (w *Window) size() (width, height int) {
	w.desk.t.Helper()
	_, size, _ := strings.Cut(w.desk.Do("xdotool", "getwindowgeometry", w.id), "Geometry: ")
	if _, err := fmt.Sscanf(size, "%dx%d", &width, &height); err != nil {
		w.desk.t.Fatal(err)
	}
	return width, height
}

// Picture returns a digest of the window's text area, once it has stopped changing.
func (w *Window) Picture() string {
	w.desk.t.Helper()
	w.desk.Do("xdotool", "mousemove", "0", "0")
	var last string
	steady := 0
	rig.Eventually(w.desk.t, "the window to be drawn", func() bool {
		picture := w.desk.Do("import", "-silent", "-window", w.id, "-format", "%k %#", "info:")
		if steady++; picture != last || strings.HasPrefix(picture, "1 ") {
			last, steady = picture, 0
		}
		return steady == 2
	})
	return last
}

// Focused returns the portal's question that has the focus, or nil. It tells apart several that are up at once.
func (d *Desk) Focused() *Window {
	active, _ := d.command("xdotool", "getactivewindow").Output()
	visible, _ := d.command("xdotool", "search", "--onlyvisible", "--class", ByPortal).Output()
	id := strings.TrimSpace(string(active))
	if !slices.Contains(strings.Fields(string(visible)), id) {
		return nil
	}
	return &Window{Program: ByPortal, desk: d, id: id, seen: time.Now()}
}
