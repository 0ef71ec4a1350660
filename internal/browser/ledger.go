package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/target"

	"polder/internal/atomicfile"
	"polder/internal/origin"
)

// ledger lets a later server tell the tabs of a dead one from the operator's.
type ledger struct {
	PID int `json:"pid"`
	// Started tells the process from a later one with its id.
	Started string      `json:"started"`
	Tabs    []target.ID `json:"tabs"`
}

// Listing describes a tab from outside, without asking its page.
type Listing struct {
	ID     string
	Title  string
	Origin origin.Origin
	// Tab is nil for a tab that a dead server left.
	Tab *Tab

	target target.ID
}

func processStart(pid int) string {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return ""
	}
	// The command's name, in parentheses, may hold spaces.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	const state, startTime = 0, 19
	if len(fields) <= startTime || fields[state] == "Z" {
		return ""
	}
	return fields[startTime]
}

// RecordTabs writes down in dir which tabs are this process's, if that has changed.
func (b *Browser) RecordTabs(dir string) error {
	var tabs []target.ID
	for _, tab := range b.Tabs() {
		tabs = append(tabs, tab.target)
	}
	if slices.Equal(tabs, b.recorded) {
		return nil
	}
	own := ledger{PID: os.Getpid(), Started: processStart(os.Getpid()), Tabs: tabs}
	data, err := json.Marshal(own)
	if err != nil {
		return err
	}
	// MkdirAll would write on the bare mount point of a vault that has just closed.
	for _, level := range []string{filepath.Dir(dir), dir} {
		if err := os.Mkdir(level, 0o700); err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	// One file for each attachment: the tabs of an earlier one can still be closed.
	if b.ledgerName == "" {
		b.ledgerName = fmt.Sprintf("%d-%d.json", own.PID, time.Now().UnixNano())
	}
	if err := atomicfile.Write(filepath.Join(dir, b.ledgerName), data); err != nil {
		return err
	}
	b.recorded = tabs
	return nil
}

// List returns this session's tabs, then those that dead servers recorded in dir.
func (b *Browser) List(ctx context.Context, dir string) ([]Listing, error) {
	var reply target.GetTargetsReply
	if err := b.root.Call(ctx, "Target.getTargets", nil, &reply); err != nil {
		return nil, unreachable(err)
	}
	open := map[target.ID]target.Info{}
	for _, info := range reply.TargetInfos {
		open[info.TargetID] = info
	}
	var listings []Listing
	for _, tab := range b.Tabs() {
		listing := Listing{ID: tab.ID, Tab: tab, Origin: tab.State().Origin}
		// A tab without a title goes by its address, secrets and all.
		if info := open[tab.target]; !strings.Contains(info.Title, listing.Origin.Host) {
			listing.Title = info.Title
		}
		listings = append(listings, listing)
		delete(open, tab.target)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range leftBehind(dir, open) {
		if b.leftovers[id] == "" {
			b.leftovers[id] = b.nameTab()
		}
		site, _ := origin.Parse(open[id].URL)
		listings = append(listings, Listing{ID: b.leftovers[id], Origin: site, target: id})
	}
	return listings, nil
}

// leftBehind returns the open tabs of ended attachments, and removes the ledgers that have none.
func leftBehind(dir string, open map[target.ID]target.Info) []target.ID {
	var left []target.ID
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		var l ledger
		data, err := os.ReadFile(path)
		if err != nil || json.Unmarshal(data, &l) != nil || (l.PID != os.Getpid() && processStart(l.PID) == l.Started) {
			continue
		}
		l.Tabs = slices.DeleteFunc(l.Tabs, func(id target.ID) bool { _, isOpen := open[id]; return !isOpen })
		if len(l.Tabs) == 0 && l.PID != os.Getpid() {
			_ = os.Remove(path)
		}
		left = append(left, l.Tabs...)
	}
	return left
}

// CloseListed closes a tab, whether it is ours or was left behind.
func (b *Browser) CloseListed(ctx context.Context, listing Listing) error {
	if listing.Tab != nil {
		return listing.Tab.Close(ctx)
	}
	if err := b.root.Call(ctx, "Target.closeTarget", target.NewCloseTargetArgs(listing.target), nil); err != nil {
		return unreachable(err)
	}
	return nil
}
