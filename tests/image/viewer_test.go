//go:build image

package image

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"polder/tests/rig"
)

// viewer is the operator's own browser, on the desktop's page.
type viewer struct {
	*rig.CDP
	t   *testing.T
	tab string
}

const screenWidth, screenHeight = 1440, 900

func newViewer(t *testing.T) *viewer {
	v := &viewer{CDP: rig.Start(t).Dial(t), t: t}
	_, v.tab = v.NewTab("")
	v.Call(v.tab, "Emulation.setDeviceMetricsOverride", rig.Params{"width": screenWidth, "height": screenHeight, "deviceScaleFactor": 1, "mobile": false}, nil)
	t.Cleanup(func() { v.capture("last") })
	return v
}

func (v *viewer) await(what, condition string) {
	v.t.Helper()
	rig.Eventually(v.t, what, func() bool { return v.Eval(v.tab, "Boolean("+condition+")") == "true" })
}

func (v *viewer) open(address string) {
	v.Call(v.tab, "Page.navigate", rig.Params{"url": address}, nil)
}

func (v *viewer) signIn(address, password string) {
	v.t.Helper()
	v.open(address)
	v.await("the prompt for the password", `document.querySelector("#noVNC_credentials_dlg.noVNC_open") &&
		(noVNC_password_input.focus(), document.activeElement === noVNC_password_input)`)
	v.Call(v.tab, "Input.insertText", rig.Params{"text": password}, nil)
	v.Call(v.tab, "Input.dispatchKeyEvent", rig.Params{"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}, nil)
}

// colourAt is a script for one of the desktop's pixels, as the page shows it.
func colourAt(x, y int) string {
	return fmt.Sprintf(`document.querySelector("#noVNC_container canvas")?.getContext("2d").getImageData(%d, %d, 1, 1).data`, x, y)
}

func (v *viewer) click(x, y int) {
	for _, event := range []rig.Params{
		{"type": "mouseMoved"}, {"type": "mousePressed", "button": "left", "buttons": 1}, {"type": "mouseReleased", "button": "left"},
	} {
		event["x"], event["y"], event["clickCount"] = x, y, 1
		v.Call(v.tab, "Input.dispatchMouseEvent", event, nil)
	}
}

// capture saves what the operator sees, in the directory that `go test -artifacts` keeps.
func (v *viewer) capture(name string) {
	var shot struct{ Data []byte }
	v.Call(v.tab, "Page.captureScreenshot", nil, &shot)
	must(v.t, os.WriteFile(filepath.Join(v.t.ArtifactDir(), name+".png"), shot.Data, 0o600))
}

func (v *viewer) awaitStatus(text string) {
	v.t.Helper()
	rig.Eventually(v.t, "the page to say "+text, func() bool {
		return strings.Contains(v.Eval(v.tab, `document.getElementById("noVNC_status")?.textContent`), text)
	})
}
