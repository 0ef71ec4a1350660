package browser

import (
	"context"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/target"

	"polder/internal/devtools"
)

// popupPatience is how long after a gesture a page may open a tab.
const popupPatience = 5 * time.Second

// frontTabs is a question to the browser: which tab is in front in each window?
type frontTabs struct {
	asked time.Time
	reply *devtools.Pending
}

func (b *Browser) askFrontTabs() frontTabs {
	filter := target.Filter{{Type: new("tab")}}
	return frontTabs{time.Now(), b.root.Start("Target.getTargets", target.NewGetTargetsArgs().SetFilter(filter))}
}

// addresses returns the answer. An older browser tells of no tab.
func (f frontTabs) addresses(ctx context.Context) map[target.ID]string {
	var reply struct {
		TargetInfos []struct {
			TargetID     target.ID
			URL          string
			EmbedderData struct{ TabActive bool }
		}
	}
	_ = f.reply.Wait(ctx, &reply)
	front := map[target.ID]string{}
	for _, tab := range reply.TargetInfos {
		if tab.EmbedderData.TabActive {
			front[tab.TargetID] = tab.URL
		}
	}
	return front
}

// PauseIfWatched gives the operator time to see a highlight, if the tab is in front.
func (t *Tab) PauseIfWatched(ctx context.Context) {
	const glance = 250 * time.Millisecond
	if t.browser.headless {
		return
	}
	// A tab and its page have different ids, so the address stands in.
	address, _, _ := strings.Cut(t.State().Address, "#")
	for _, front := range t.browser.askFrontTabs().addresses(ctx) {
		if shown, _, _ := strings.Cut(front, "#"); shown == address {
			select {
			case <-time.After(glance):
			case <-ctx.Done():
			}
			return
		}
	}
}

// restoreFront brings back the tab that a popup has pushed aside, since the
// browser opens it in front even if its opener was behind. It runs without b.mu.
func (b *Browser) restoreFront(popup *Tab, before frontTabs) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*popupPatience)
	defer cancel()
	shown, stop := context.WithTimeout(ctx, popupPatience)
	defer stop()
	// A popup has its place in the window by the time that it loads.
	_ = b.until(shown, func() bool { return popup.phase != requested || popup.closed })
	now := b.askFrontTabs().addresses(ctx)
	for id := range before.addresses(ctx) {
		if _, stayed := now[id]; !stayed && !popup.State().HandedOver {
			b.root.Start("Target.activateTarget", target.NewActivateTargetArgs(id))
		}
	}
}
