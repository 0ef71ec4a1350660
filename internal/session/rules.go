package session

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polder/internal/atomicfile"
	"polder/internal/origin"
	"polder/internal/profile"
)

const (
	// maxRuleChanges is how many of the latest changes status shows.
	maxRuleChanges = 10
	// changesPerNotice keeps a notice within what the journal takes whole.
	changesPerNotice = 5
)

// ruleWatch notices changes to the profile's rules, whoever made them.
type ruleWatch struct {
	inForce map[string]bool
	changes []string
}

func (c *call) loadProfile() error {
	loaded, err := c.settingsInForce()
	if err != nil {
		return err
	}
	c.profile = loaded
	return nil
}

// reloadRules applies the profile as it is now, in mid-call.
func (c *call) reloadRules() error {
	if err := c.loadProfile(); err != nil {
		return err
	}
	c.watchRules()
	return c.raiseFence()
}

// watchRules notes for the journal and for status how the rules differ from
// those of the last call, which may have been an earlier server's.
func (c *call) watchRules() {
	now := setOf(rulesOf(c.profile))
	before := c.rules.inForce
	c.rules.inForce = now
	record := filepath.Join(c.vault.Run(), fmt.Sprintf("rules-%.8x", sha256.Sum256([]byte(c.options.Name+" "+c.profilePath))))
	if before == nil {
		if saved, err := os.ReadFile(record); err == nil {
			before = setOf(strings.Split(string(saved), "\n"))
		}
	}
	if maps.Equal(before, now) {
		return
	}
	if atomicfile.Write(record, []byte(strings.Join(rulesOf(c.profile), "\n"))) != nil {
		c.unjournaled = append(c.unjournaled, "the rules could not be recorded for the next server")
	}
	if before == nil {
		return
	}
	// They may hold frames of a site that is no longer admitted.
	c.pagings = nil
	changes := slices.Concat(missing("removed ", before, now), missing("added ", now, before))
	for few := range slices.Chunk(changes, changesPerNotice) {
		c.unjournaled = append(c.unjournaled, "rules changed: "+strings.Join(few, "; "))
	}
	changes = append(c.rules.changes, changes...)
	c.rules.changes = changes[max(0, len(changes)-maxRuleChanges):]
}

func setOf(rules []string) map[string]bool {
	set := map[string]bool{}
	for _, rule := range rules {
		set[rule] = true
	}
	return set
}

func missing(verb string, these, from map[string]bool) []string {
	var lacking []string
	for rule := range these {
		if !from[rule] {
			lacking = append(lacking, verb+rule)
		}
	}
	slices.Sort(lacking)
	return lacking
}

func rulesOf(p *profile.Profile) []string {
	rules := []string{
		"origin_policy " + string(p.OriginPolicy), "fence " + string(p.Fence), "final_actions " + string(p.FinalActions),
		"confirm.channels " + strings.Join(p.Confirm.Channels, ","), fmt.Sprint("confirm.timeout_s ", p.Confirm.TimeoutS),
		fmt.Sprint("declarations.client_does_not_auto_confirm ", p.Declarations.ClientDoesNotAutoConfirm),
		fmt.Sprint("browser.debug_port ", p.Browser.DebugPort), "browser.profile_dir " + p.Browser.ProfileDir,
		fmt.Sprint("limits.min_action_delay_ms ", p.Limits.MinActionDelayMS),
		fmt.Sprint("limits.max_actions_per_session ", p.Limits.MaxActionsPerSession),
		fmt.Sprint("limits.max_pages_per_session ", p.Limits.MaxPagesPerSession),
	}
	for key, list := range map[string][]origin.Pattern{
		"allowed_origins": p.AllowedOrigins, "read_only_origins": p.ReadOnlyOrigins,
		"denied_origins": p.DeniedOrigins, "confirm_each_change": p.ConfirmEachChange,
	} {
		for _, entry := range list {
			rules = append(rules, key+" "+entry.String())
		}
	}
	return rules
}
