package operator_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"polder/internal/operator/relay"
	"polder/tests/rig"
)

var holdNewPages = rig.Params{"autoAttach": true, "flatten": true, "waitForDebuggerOnStart": true}

func TestRelay(t *testing.T) {
	t.Parallel()
	r, s := rig.Start(t), newSite(t, nil)
	shop := rig.Site(s.Server, "shop.test")

	t.Run("clients are kept apart", func(t *testing.T) {
		a, b := r.Dial(t), r.Dial(t)
		_, tabA := a.NewTab(shop + "/a")
		_, tabB := b.NewTab(shop + "/b")
		if got := a.Eval(tabA, "location.pathname") + b.Eval(tabB, "location.pathname"); got != "/a/b" {
			t.Errorf("the tabs are on %s", got)
		}
		if reply := b.Reply(b.Send(tabA, "Runtime.evaluate", rig.Params{"expression": "1"})); reply.Error == nil {
			t.Error("one client used another's session")
		}
		if slices.ContainsFunc(b.Unclaimed, func(m rig.Message) bool { return m.Session == tabA }) {
			t.Error("one client got another's events")
		}
		a.Conn.Close()
		if b.Eval(tabB, "1+1") != "2" {
			t.Error("a client's death harmed another")
		}
	})

	t.Run("a dead client's held request fails", func(t *testing.T) {
		dying, other := r.Dial(t), r.Dial(t)
		_, tab := other.NewTab(shop)
		dying.Call("", "Fetch.enable", rig.Params{"patterns": []rig.Params{{"urlPattern": "*/held"}}}, nil)
		_, own := dying.NewTab(shop)
		dying.Eval(own, `void fetch("/held").then(() => "sent", () => "failed").then(end => localStorage.end = end)`)
		dying.Event("", "Fetch.requestPaused")
		dying.Conn.Close()
		rig.Eventually(t, "the request to end", func() bool { return other.Eval(tab, "localStorage.end") != "<nil>" })
		if s.saw(shop + "/held") {
			t.Error("the request went through")
		}
	})

	t.Run("a dead client's waiting popup frees its opener and loads nothing", func(t *testing.T) {
		dying, other := r.Dial(t), r.Dial(t)
		target, own := dying.NewTab(shop)
		dying.Call("", "Target.setAutoAttach", holdNewPages, nil)
		dying.Send(own, "Runtime.evaluate", rig.Params{"expression": `window.open("/popup")`, "userGesture": true})
		var popup struct {
			WaitingForDebugger bool
			TargetInfo         rig.Target
		}
		dying.Await("the popup", func(m rig.Message) bool {
			return m.Method == "Target.attachedToTarget" && json.Unmarshal(m.Params, &popup) == nil && popup.WaitingForDebugger
		})
		dying.Conn.Close()
		rig.Eventually(t, "the popup to close", func() bool {
			return !slices.ContainsFunc(other.Pages(), func(p rig.Target) bool { return p.TargetID == popup.TargetInfo.TargetID })
		})
		if other.Eval(other.Attach(target), "1+1") != "2" || s.saw(shop+"/popup") {
			t.Errorf("the opener is frozen, or the popup loaded: %v", s.seen)
		}
	})

	t.Run("a stalled client holds up no other's tab or popup", func(t *testing.T) {
		stalled, other := r.Dial(t), r.Dial(t)
		stalled.Call("", "Target.setAutoAttach", holdNewPages, nil)
		_, tab := other.NewTab(shop + "/other")
		other.Eval(tab, `void window.open("/other-popup")`)
		rig.Eventually(t, "the popup to load", func() bool { return s.saw(shop + "/other-popup") })
		stalled.Pages()
		if slices.ContainsFunc(stalled.Unclaimed, func(m rig.Message) bool { return m.Method == "Target.attachedToTarget" }) {
			t.Error("a client was attached to tabs that are not its own")
		}
	})

	t.Run("a client that stops reading is dropped", func(t *testing.T) {
		stalled, other := r.Dial(t), r.Dial(t)
		_, tab := other.NewTab("")
		_, own := stalled.NewTab("")
		const size = 4 << 20
		for range relay.MaxBacklog/size + 3 {
			stalled.Send(own, "Runtime.evaluate", rig.Params{"expression": fmt.Sprintf(`"x".repeat(%d)`, size)})
		}
		rig.Eventually(t, "the relay to hang up", func() bool {
			_, err := stalled.Conn.Write([]byte(" "))
			return other.Eval(tab, "1+1") == "2" && err != nil
		})
	})

	t.Run("a client that talks nonsense is dropped", func(t *testing.T) {
		for _, nonsense := range []string{"GET / HTTP/1.1\r\n\r\n", `{"method":"Browser.close"}`, strings.Repeat("[", 20000)} {
			c := r.Dial(t)
			_, err := io.WriteString(c.Conn, nonsense+"\x00")
			must(t, errors.Join(err, c.Conn.SetReadDeadline(time.Now().Add(rig.Patience))))
			if said, err := io.ReadAll(c.Conn); errors.Is(err, os.ErrDeadlineExceeded) || len(said) > 0 {
				t.Errorf("to %.20q the relay said %q (%v)", nonsense, said, err)
			}
		}
		r.Dial(t).Pages()
	})
}
