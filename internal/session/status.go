package session

import (
	"fmt"
	"slices"

	"polder/internal/credential"
	"polder/internal/origin"
	"polder/internal/refusal"
	"polder/internal/reply"
	"polder/internal/version"
	"polder/internal/view"
)

// status goes as far along the pipeline as it can, and says what stopped it.
func (c *call) status() error {
	status := &reply.Status{Version: version.String(), Session: c.options.Name}
	c.reply.Server.Status = status
	err := c.openStores()
	if err == nil {
		err = c.attach()
		status.Attached = err == nil
	}
	if c.profile != nil {
		c.describeProfile(status)
		if err == nil && !c.profile.AdmitsAnySite() {
			err = refusal.New(refusal.OriginNotAllowed, "no site is admitted").WithFix("Only the operator can admit one.").
				WithCommand("%s", c.allowCommand(origin.Origin{Scheme: "https", Host: "shop.example", Port: 443}))
		}
	}
	if c.vault != nil {
		c.describeVault(status)
	}
	c.done("ready")
	if status.Ready = err == nil; err != nil {
		c.done("not ready")
		status.Blocked = reply.ProblemOf(c.explain(err))
		status.NextCommand = status.Blocked.NextCommand
	}
	return nil
}

func (c *call) describeProfile(status *reply.Status) {
	p := c.profile
	status.Configured = true
	status.OriginPolicy, status.Fence, status.FinalActions = string(p.OriginPolicy), string(p.Fence), string(p.FinalActions)
	status.AllowedOrigins = entries(slices.Concat(p.AllowedOrigins, c.discovery.admitted))
	status.ReadOnlyOrigins, status.DeniedOrigins, status.ConfirmEachChange = entries(p.ReadOnlyOrigins), entries(p.DeniedOrigins), entries(p.ConfirmEachChange)
	status.RuleChanges, status.Channels = c.rules.changes, c.channels()
	status.ActionsLeft, status.PagesLeft = c.usage.actions.left(p.Limits.MaxActionsPerSession), c.usage.pages.left(p.Limits.MaxPagesPerSession)
	if p.Browser.DebugPort != 0 {
		status.Warnings = append(status.Warnings, fmt.Sprintf("every account on this machine can reach the browser on port %d", p.Browser.DebugPort))
	}
}

func (c *call) describeVault(status *reply.Status) {
	const mostDownloads = 10
	status.VaultOpen = true
	status.Credentials, _ = credential.Names(c.vault.Credentials())
	status.Uploads = fileNames(c.vault.Uploads())
	downloads := fileNames(c.vault.Downloads())
	status.Downloads = len(downloads)
	// Pages chose these names.
	for _, name := range downloads[:min(len(downloads), mostDownloads)] {
		c.reply.Note("download " + view.Quote(name))
	}
	if !c.vault.Contains(c.profile.Browser.ProfileDir) {
		status.Warnings = append(status.Warnings, "the browser's profile is outside the vault, so its cookies lie on the disk unencrypted")
	}
}

func entries(patterns []origin.Pattern) []string {
	texts := make([]string, len(patterns))
	for i, pattern := range patterns {
		texts[i] = pattern.String()
	}
	return texts
}
