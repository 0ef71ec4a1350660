package browser

import (
	"fmt"
	"slices"
	"strings"

	"polder/internal/devtools"
	"polder/internal/origin"
	"polder/internal/profile"
)

// socketRule is one of Network.emulateNetworkConditionsByRule's conditions; the first match wins.
type socketRule struct {
	URLPattern string  `json:"urlPattern"`
	Offline    bool    `json:"offline"`
	Latency    float64 `json:"latency"`
	Download   float64 `json:"downloadThroughput"`
	Upload     float64 `json:"uploadThroughput"`
}

type socketRules struct {
	Rules []socketRule `json:"matchedNetworkConditions"`
}

// fenceSockets takes WebSockets offline by address, since Fetch never sees them.
func (b *Browser) fenceSockets(a *attachment) []*devtools.Pending {
	rules := []socketRule{}
	add := func(offline bool, pattern string) {
		rules = append(rules, socketRule{URLPattern: pattern, Offline: offline, Download: -1, Upload: -1})
	}
	for _, denied := range b.fence.Rules.Denied {
		host := patternHost(denied.Origin())
		add(true, "ws{s}?://"+host+":*")
		add(true, "ws{s}?://*."+host+":*")
	}
	lifted := a.tab != nil && a.tab.isHandedOver()
	if b.fence.Level == profile.FenceAll && b.fence.Rules.Policy != origin.Open && !lifted {
		for _, admitted := range slices.Concat(b.fence.Rules.Allowed, b.fence.Rules.ReadOnly) {
			site := admitted.Origin()
			host := patternHost(site)
			if admitted.IsWildcard() {
				host = "*." + host
			}
			add(false, fmt.Sprintf("%s://%s:%d", strings.Replace(site.Scheme, "http", "ws", 1), host, site.Port))
		}
		add(true, "ws{s}?://*:*")
	}
	if len(rules) == 0 && !a.socketsFenced {
		return nil
	}
	a.socketsFenced = len(rules) > 0
	return []*devtools.Pending{a.session.Start("Network.emulateNetworkConditionsByRule", socketRules{rules})}
}

// patternHost escapes the colons of an IPv6 address for a URL pattern.
func patternHost(site origin.Origin) string { return strings.ReplaceAll(site.Host, ":", `\:`) }
