package session

import (
	"context"

	"polder/internal/browser"
	"polder/internal/gate"
	"polder/internal/origin"
	"polder/internal/view"
)

// siteOf returns the site that opened a dialog. A frame without an address speaks for its page.
func (t *tab) siteOf(dialog *browser.Dialog) origin.Origin {
	if dialog.Origin.IsZero() {
		return t.State().Origin
	}
	return dialog.Origin
}

// describeDialog tells once of the tab's open dialog, if it has one.
func (c *call) describeDialog() {
	dialog := c.tab.State().Dialog
	if dialog == nil || c.reply.Server.DialogOpen {
		return
	}
	c.reply.Server.DialogOpen = true
	if dialog.Type == "beforeunload" {
		c.notify("the page asks whether to leave it and lose unsaved changes: answer with handle_dialog")
		return
	}
	c.notify("a dialog (%s) is open: answer it with handle_dialog", dialog.Type)
	if c.isFull() || !c.browser.Access(c.tab.siteOf(dialog)).Readable() {
		return
	}
	message := c.tab.veil.screen(c.reader.Clean(dialog.Message))
	c.reply.Note(dialog.Type + " " + view.Quote(view.Shorten(message, 900)))
}

func (c *call) handleDialog() error {
	if err := c.useTab(c.args.TabID); err != nil {
		return err
	}
	dialog, accept := c.tab.State().Dialog, c.args.Accept
	if dialog == nil {
		c.retire(c.gestureSlot())
		return invalid("no dialog is open in tab %s", c.tab.ID).WithFix("What a page draws itself is answered with click: call observe.")
	}
	c.done("dismissed the dialog")
	if accept {
		c.done("accepted the dialog")
	}
	c.expectsNoChange = !accept || dialog.Type == "alert"
	return c.act(func() (*step, error) {
		if c.tab.State().Dialog != dialog {
			return nil, stale("the dialog", "has closed")
		}
		s := &step{site: c.tab.siteOf(dialog), passive: true}
		s.do = func(ctx context.Context) error { return c.tab.AnswerDialog(ctx, dialog, accept, c.args.Text) }
		c.entry.Role, c.entry.Origin = dialog.Type, s.site.String()
		if c.browser.Access(s.site).Readable() && !c.tab.veil.drawn {
			c.entry.Name = dialog.Message
		}
		if accept && (dialog.Type == "confirm" || dialog.Type == "prompt") {
			s.action = gate.Action{Gesture: gate.AcceptDialog, Message: dialog.Message}
		}
		return s, nil
	})
}
