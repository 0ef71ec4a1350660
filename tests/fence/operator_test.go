package fence

import (
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"polder/internal/profile"
	"polder/tests/rig"
)

// ownTab is a tab of the operator's.
type ownTab struct {
	*rig.CDP
	session string
}

// operatorTab opens one. When the test ends, every tab on the scene's servers is closed.
func (s *scene) operatorTab(address string) ownTab {
	s.t.Helper()
	operator := machine.Dial(s.t)
	_, session := operator.NewTab(address)
	s.t.Cleanup(func() {
		for _, page := range operator.Pages() {
			if strings.Contains(page.URL, ".test:") {
				operator.Reply(operator.Send("", "Target.closeTarget", rig.Params{"targetId": page.TargetID}))
			}
		}
	})
	return ownTab{operator, session}
}

func (t ownTab) run(code string) { t.Eval(t.session, "{"+code+"}; 0") }

// browse has the operator's tab ask for addresses under a prefix in many ways, and waits until all have arrived.
func (s *scene) browse(own ownTab, prefix string) {
	s.t.Helper()
	to := func(name string) string { return "let to = " + js(prefix+name) + ";" }
	all := map[string]string{
		"fetch": to("fetch") + byFetch, "socket": to("socket") + bySocket, "frame": to("frame") + byFrame,
		"popup": to("popup") + "open(to)", "shared": inSharedWorker(to("shared") + byFetch), "service": inServiceWorker(to("service") + byFetch),
	}
	var addresses []string
	for name, code := range all {
		own.run(code)
		addresses = append(addresses, prefix+name)
	}
	s.awaitRequests(addresses...)
}

func (s *scene) signal(signal syscall.Signal) {
	s.t.Helper()
	if err := s.Server.Process.Signal(signal); err != nil {
		s.t.Fatal(err)
	}
}

func TestTheOperatorsTabsStayFree(t *testing.T) {
	s := newScene(t, profile.FenceAll)
	s.visit("Shelf")
	s.browse(s.operatorTab(s.stranger), s.denied+"/")
	if listed := s.Do("list_tabs", nil).Omits("stranger", "denied"); len(listed.Server.Tabs) != 1 {
		t.Errorf("the model's tabs are %s", listed.Text)
	}
}

// The page acts when told to by its server, since the model's server is stopped by then.
func (s *scene) visitAndWait(code string) (goOn func()) {
	told := make(chan struct{})
	s.home.HandleFunc("/wait", func(_ http.ResponseWriter, in *http.Request) {
		select {
		case <-told:
		case <-in.Context().Done():
		}
	})
	page := s.visit(button("Begin", `const cue = new Image(); cue.onerror = () => {`+code+`}; cue.src = "/wait"`))
	s.Click(page.Mark("Begin"))
	rig.Eventually(s.t, "the page to wait", func() bool { return len(s.home.Requests("/wait")) > 0 })
	return func() { close(told) }
}

func TestAStalledThenKilledServerFreezesNoTabAndLetsNoHeldRequestOut(t *testing.T) {
	s := newScene(t, profile.FenceAll)
	held := s.stranger + "/held"
	goOn := s.visitAndWait(`let to = ` + js(held) + `; window.asked = fetch(to, {mode: "no-cors"}).then(() => "sent", () => "failed");` + byFrame + `; document.title = "Asked"`)
	s.signal(syscall.SIGSTOP)
	t.Cleanup(func() { _ = s.Server.Process.Kill() })
	goOn()

	own := s.operatorTab(s.stranger)
	var left rig.Target
	rig.Eventually(t, "the page to ask", func() bool {
		pages := own.Pages()
		i := slices.IndexFunc(pages, func(p rig.Target) bool { return p.Title == "Asked" })
		left = pages[max(i, 0)]
		return i >= 0
	})
	s.browse(own, s.denied+"/stalled-")

	s.signal(syscall.SIGKILL)
	session := own.Attach(left.TargetID)
	if outcome := own.Eval(session, "asked"); outcome != "failed" {
		t.Errorf("the held request was %s", outcome)
	}
	s.browse(own, s.denied+"/killed-")
	s.neverReached(held)
}

func TestAKilledServersWaitingPopupsNeverLoad(t *testing.T) {
	for name, way := range (ways{"popup": popups["window"], "stray": strays["control"]}) {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, profile.FencePages)
			own := s.operatorTab(s.partner)
			s.visit("<title>Left</title>")
			pages := own.Pages()
			session := own.Attach(pages[slices.IndexFunc(pages, func(p rig.Target) bool { return p.Title == "Left" })].TargetID)
			s.signal(syscall.SIGSTOP)
			t.Cleanup(func() { _ = s.Server.Process.Kill() })
			opening := own.Send(session, "Runtime.evaluate", rig.Params{"expression": "{let to = " + js(s.stranger+"/held") + ";" + way + "}; 0", "userGesture": true})
			rig.Eventually(t, "the new tab", func() bool { return len(own.Pages()) > len(pages) })

			s.signal(syscall.SIGKILL)
			own.Reply(opening)
			rig.Eventually(t, "the new tab to close", func() bool { return len(own.Pages()) <= len(pages) })
			own.run("let to = " + js(s.stranger+"/free") + ";" + way)
			s.awaitRequests(s.stranger + "/free")
			s.neverReached(s.stranger + "/held")
		})
	}
}
