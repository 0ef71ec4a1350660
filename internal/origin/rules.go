package origin

import "slices"

// Policy says what happens to an origin that is in no list.
type Policy string

// The policies. Any other value behaves as Strict.
const (
	// Strict refuses it.
	Strict Policy = "strict"
	// Discovery asks the operator.
	Discovery Policy = "discovery"
	// Open admits it unless it is local.
	Open Policy = "open"
)

// Rules are the operator's site lists.
type Rules struct {
	Policy                    Policy
	Allowed, ReadOnly, Denied []Pattern
}

// Access is what the rules grant on one origin.
type Access int

// The levels of access.
const (
	// Unlisted is refused because no list names it.
	Unlisted Access = iota
	// Denied is refused, and loads at no level of the fence.
	Denied
	// Ask needs the operator's answer, under the discovery policy.
	Ask
	// ReadOnly admits reading, scrolling and following links.
	ReadOnly
	// Allowed admits every tool.
	Allowed
	// Public is admitted only by the open policy, so it holds only while the
	// name resolves to a public address.
	Public
)

// Readable reports whether the model may see the origin's pages.
func (a Access) Readable() bool { return a == ReadOnly || a == Allowed || a == Public }

// Access decides on one origin. Denied beats read-only, which beats allowed.
func (r Rules) Access(o Origin) Access {
	listed := func(list []Pattern, covers func(Pattern, Origin) bool) bool {
		return slices.ContainsFunc(list, func(p Pattern) bool { return covers(p, o) })
	}
	switch {
	case o.IsZero():
		return Unlisted
	case listed(r.Denied, Pattern.Denies):
		return Denied
	case listed(r.ReadOnly, Pattern.Matches):
		return ReadOnly
	case listed(r.Allowed, Pattern.Matches):
		if listed(r.ReadOnly, Pattern.Restricts) {
			return ReadOnly
		}
		return Allowed
	case listed(r.ReadOnly, Pattern.Restricts):
		// Another spelling of a read-only site must not get the policy's wider rights.
		return Unlisted
	case r.Policy == Discovery:
		return Ask
	case r.Policy == Open && !o.IsLocal():
		return Public
	}
	return Unlisted
}
