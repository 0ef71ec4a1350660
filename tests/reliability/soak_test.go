package reliability_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"polder/internal/profile"
	"polder/internal/reply"
	"polder/internal/session"
	"polder/internal/tools"
	"polder/tests/rig"
)

var soakCalls = flag.Int("soak", 240, "the number of calls in TestAtScaleSoak")

// churning replaces all its rows at each click, so any handle that the server keeps holds dead nodes.
const churning = `<button onclick="draw()">Shuffle</button><input aria-label=Note><table id=rows></table><script>
let round = 0;
function draw() {
  round++;
  rows.replaceChildren();
  for (let i = 0; i < 12; i++) {
    const cell = rows.insertRow().insertCell();
    cell.innerHTML = "Row " + round + "." + i + " <span>Open</span>";
    cell.lastChild.addEventListener("click", () => {});
  }
}
draw();
</script>`

type footprint struct {
	HeapKB, Goroutines, Descriptors, RelayDescriptors, PageNodes int
}

// TestAtScaleSoak runs the server inside the test, where its heap and goroutines can be counted. It runs alone for that reason.
func TestAtScaleSoak(t *testing.T) {
	r, web := rig.Start(t), rig.NewWeb(t)
	site := web.Site("shop.test")
	path := r.Profile(t, func(p *profile.Profile) {
		p.AllowedOrigins, p.Confirm.Channels = rig.Patterns(t, site, web.Site("other.test")), []string{"elicitation"}
		p.Limits.MaxActionsPerSession, p.Limits.MaxPagesPerSession = *soakCalls, *soakCalls
	})
	s := session.New(session.Options{ProfilePath: path, Format: reply.JSON})
	t.Cleanup(func() { s.Close(context.Background()) })
	clientEnd, serverEnd := mcp.NewInMemoryTransports()
	_, err := tools.NewServer(s, nil).Connect(context.Background(), serverEnd, nil)
	must(t, err)
	m := rig.ConnectOver(t, clientEnd, nil)

	lasting := m.Go(site + web.Page(churning))
	home := lasting.Server.TabID
	passing := []string{web.Site("other.test") + web.Page(churning), web.Site("other.test") + web.Page(`<a href=/next>Next</a>`+churning)}
	const callsPerRound = 12
	round := func(n int) {
		m.Click(lasting.Mark("Shuffle"))
		m.Do("fill", rig.Args{"mark": lasting.Mark("Note"), "text": fmt.Sprint("note ", n)})
		m.Do("find", rig.Args{"text": "Row"})
		m.Click(lasting.Mark("Shuffle"))
		m.Do("observe", rig.Args{"image": n%4 == 0})
		m.Do("read_text", nil)
		m.Do("open_tab", rig.Args{"url": passing[0]})
		m.Click(m.Go(passing[1]).Mark("Next"))
		m.Do("list_tabs", nil)
		m.Do("close_tab", nil)
		m.Do("scroll", rig.Args{"to": "top", "tab_id": home})
	}
	relay := r.Process(t, "relay").PID
	cdp := r.Dial(t)
	var page string
	for _, target := range cdp.Pages() {
		if target.URL == lasting.Page.URL {
			page = cdp.Attach(target.TargetID)
		}
	}
	measure := func() footprint {
		var counters struct{ Nodes int }
		for range 2 {
			cdp.Call(page, "HeapProfiler.collectGarbage", nil, nil)
			m.Look()
			runtime.GC()
		}
		cdp.Call(page, "Memory.getDOMCounters", nil, &counters)
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return footprint{int(memory.HeapAlloc >> 10), runtime.NumGoroutine(), descriptorsOf(t, os.Getpid()), descriptorsOf(t, relay), counters.Nodes}
	}

	rounds := (*soakCalls + callsPerRound - 1) / callsPerRound
	var early footprint
	for n := range rounds {
		if round(n); n == rounds/5 {
			web.Forget()
			early = measure()
		}
	}
	web.Forget()
	late := measure()
	t.Logf("after %d calls: %+v; after %d: %+v", (rounds/5+1)*callsPerRound, early, rounds*callsPerRound, late)
	// The slack is for the test site's idle connections, and is less than one leak a round would add.
	const slack = 12
	// The browser's undo history keeps a text node of each fill, up to a thousand.
	undoable := min(rounds-1-rounds/5, 1000)
	if late.HeapKB > early.HeapKB+512 || late.Goroutines > early.Goroutines+slack || late.Descriptors > early.Descriptors+slack ||
		late.RelayDescriptors > early.RelayDescriptors || late.PageNodes > early.PageNodes+undoable+200 {
		t.Errorf("the footprint grew from %+v to %+v", early, late)
	}
}

func descriptorsOf(t *testing.T, pid int) int {
	entries, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	must(t, err)
	return len(entries)
}
