package importers

import (
	"encoding/json"
	"slices"
	"strings"

	"polder/internal/origin"
)

const maxSites = 200

// bind gives the entry the origins of its addresses, or says why it has none.
func (e *Entry) bind(addresses []string) {
	apps := 0
	for _, address := range addresses[:min(len(addresses), maxSites)] {
		address = strings.TrimSpace(address)
		site, assumed, ok := siteOf(address)
		switch {
		case !ok && isApp(address):
			apps++
		case !ok:
			e.remark("an address that is no exact origin was left out")
		case !slices.Contains(e.Credential.Origins, site):
			e.Credential.Origins = append(e.Credential.Origins, site)
			if assumed {
				e.remark("no scheme, so https was assumed")
			}
		}
	}
	switch {
	case len(addresses) > maxSites:
		e.Problem = "it has too many addresses"
	case len(e.Credential.Origins) > 0:
	case apps > 0:
		e.Skip = App
	case len(addresses) == 0:
		e.Problem = "it names no site"
	default:
		e.Problem = "its address is not that of one web site"
	}
}

func siteOf(address string) (site origin.Origin, assumedScheme, ok bool) {
	guess, err := origin.GuessPattern(address)
	if err != nil || guess.Pattern.IsWildcard() {
		return origin.Origin{}, false, false
	}
	site = guess.Pattern.Origin()
	if guess.AssumedScheme {
		// A word, a number or an email address in the wrong cell is not a host.
		authority, _ := cutBefore(strings.TrimLeft(address, "/"), "/?#")
		numeric := strings.Trim(site.Host, "0123456789.") == ""
		if strings.Contains(authority, "@") || numeric && !strings.HasPrefix(authority, site.Host) ||
			!strings.ContainsAny(authority, ".:") && site.Host != "localhost" {
			return origin.Origin{}, false, false
		}
	}
	return site, guess.AssumedScheme, true
}

// isApp recognises android://, iosapp://, ssh:// and the like.
func isApp(address string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(address), "://")
	return found && scheme != "http" && scheme != "https"
}

// splitAddresses reads a JSON list, or addresses joined by commas or line ends.
func splitAddresses(cell string) []string {
	var addresses []string
	if json.Unmarshal([]byte(cell), &addresses) == nil {
		return addresses
	}
	for line := range strings.Lines(cell) {
		inQuery := false
		for part := range strings.SplitSeq(line, ",") {
			// A comma in a query must not bind the password to whatever follows it.
			scheme, _, hasScheme := strings.Cut(part, "://")
			if !inQuery || hasScheme && !strings.ContainsAny(scheme, "=&?/.") {
				addresses, inQuery = append(addresses, part), strings.ContainsAny(part, "?#")
			}
		}
	}
	return addresses
}
