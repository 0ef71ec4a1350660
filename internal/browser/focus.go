package browser

import (
	"context"
	"slices"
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

// ids decodes nothing else of the operator's tabs. An older browser tells of none.
func (f frontTabs) ids(ctx context.Context) (front []target.ID) {
	var reply struct {
		TargetInfos []struct {
			TargetID     target.ID
			EmbedderData struct{ TabActive bool }
		}
	}
	_ = f.reply.Wait(ctx, &reply)
	for _, tab := range reply.TargetInfos {
		if tab.EmbedderData.TabActive {
			front = append(front, tab.TargetID)
		}
	}
	return front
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
	now := b.askFrontTabs().ids(ctx)
	for _, id := range before.ids(ctx) {
		if !slices.Contains(now, id) && !popup.State().HandedOver {
			b.root.Start("Target.activateTarget", target.NewActivateTargetArgs(id))
		}
	}
}
