package server_test

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"polder/internal/capture"
	"polder/internal/operator/procs"
	"polder/tests/desk"
	"polder/tests/rig"
)

func TestDemoRunsTheWholeJobAndLeavesOnlyItsPicture(t *testing.T) {
	t.Parallel()
	r, out := rig.Bare(t), t.TempDir()
	scratch, err := os.MkdirTemp("", "demo")
	must(t, err)
	defer os.RemoveAll(scratch)
	r.Env = append(r.Env, "TMPDIR="+scratch)
	said := r.MustPolder(t, "demo", "--out", out)
	for _, proof := range []string{"received the right password", "That site received no request", "Nobody could be asked. Orders received by the shop: 0", "chain is intact"} {
		if !strings.Contains(said, proof) {
			t.Errorf("no %q in:\n%s", proof, said)
		}
	}
	for _, dir := range []string{r.Home, scratch} {
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%v was left in %s", left, dir)
		}
	}
	rig.Eventually(t, "the demo's processes to end", func() bool {
		return len(procs.Find(func(p procs.Process) bool { return strings.Contains(strings.Join(p.Args, " "), scratch) })) == 0
	})

	file, err := os.Open(filepath.Join(out, "observe.png"))
	must(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	must(t, err)
	masked := 0
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if picture.At(x, y) == capture.MaskColor {
				masked++
			}
		}
	}
	if masked < 200*30 {
		t.Errorf("%d pixels are masked, too few for the password field", masked)
	}
}

func TestDemoAsksForRealOnADesktop(t *testing.T) {
	t.Parallel()
	d, r := desk.Start(t), rig.Bare(t)
	r.Env = append(r.Env, d.Env()...)
	ended := make(chan rig.Result, 1)
	go func() { ended <- r.Polder("demo", "--out", t.TempDir()) }()
	d.Window().Approve()
	if result := <-ended; result.Exit != 0 || !strings.Contains(result.Stdout, "You approved. Orders received by the shop: 1") {
		t.Errorf("%+v", result)
	}
}
