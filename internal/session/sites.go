package session

import (
	"fmt"
	"slices"
	"time"

	"polder/internal/confirm"
	"polder/internal/origin"
	"polder/internal/profile"
	"polder/internal/refusal"
	"polder/internal/shell"
)

const (
	siteSlot             = "site"
	siteQuestionsPerHour = 5
	// maxHostBytes is the longest name that DNS has. A longer one is only a page's words.
	maxHostBytes = 253
)

// discovery is what the operator has said of sites that are in no list.
type discovery struct {
	admitted []origin.Pattern
	refused  []origin.Origin
	asked    []time.Time
}

// admit refuses a site that the model may not read, after asking if the policy says so.
func (c *call) admit(site origin.Origin) error {
	if c.browser.Access(site) == origin.Ask {
		if err := c.discover(site); err != nil {
			return err
		}
	}
	return c.checkReadable(site)
}

// checkReadable is admit without a question.
func (c *call) checkReadable(site origin.Origin) error {
	if c.browser.Access(site).Readable() {
		return nil
	}
	if c.entry.Origin == "" {
		c.entry.Origin = site.String()
	}
	return c.notAdmitted(site, "so nothing of it was read")
}

func (c *call) checkChangeable(site origin.Origin) error {
	if err := c.checkReadable(site); err != nil || c.browser.Access(site) != origin.ReadOnly {
		return err
	}
	return refusal.New(refusal.OriginReadOnly, "%s is admitted for reading, scrolling and following links only, so nothing was done", site).
		WithFix("Tell the user what you wanted to do there.").WithCommand("%s", c.allowCommand(site))
}

func (c *call) notAdmitted(site origin.Origin, consequence string) *refusal.Error {
	access := c.browser.Access(site)
	switch {
	case site.IsZero() || len(site.Host) > maxHostBytes:
		return refusal.New(refusal.OriginNotAllowed, "the address belongs to no site, %s", consequence).WithFix("Navigate to an admitted site.")
	case access == origin.Denied:
		return refusal.New(refusal.OriginNotAllowed, "%s is denied by the operator, %s", site, consequence).WithFix("Do without that site.")
	case access == origin.Ask && !slices.Contains(c.discovery.refused, site):
		return refusal.New(refusal.OriginNotAllowed, "%s is not admitted yet, %s", site, consequence).WithFix("Navigating to it asks the operator.")
	case c.profile.OriginPolicy == origin.Open && (site.IsLocal() || c.browser.ServedLocally(site)):
		return c.leaveToOperator(site, refusal.New(refusal.OriginNotAllowed, "%s is at a local address, which the open policy does not admit, %s", site, consequence))
	}
	return c.leaveToOperator(site, refusal.New(refusal.OriginNotAllowed, "%s is not admitted, %s", site, consequence))
}

// leaveToOperator completes a refusal with the command that admits a site.
func (c *call) leaveToOperator(site origin.Origin, refused *refusal.Error) *refusal.Error {
	return refused.WithFix("Only the operator can admit a site.").WithCommand("%s", c.allowCommand(site))
}

func (c *call) allowCommand(sites ...origin.Origin) string {
	command := "polder sites allow"
	for _, site := range sites {
		command += " " + shell.Quote(site.String())
	}
	if c.isHosted() {
		command += " --session " + c.options.Name
	}
	return command
}

// discover asks about a site: once for each, and only a few times an hour.
func (c *call) discover(site origin.Origin) error {
	d := &c.discovery
	c.entry.Origin = site.String()
	facts := confirm.Question{Kind: confirm.NewSite, Origin: site.String()}
	if open := c.questions[siteSlot]; open == nil || open.key != site.String() {
		if err := c.closeSiteQuestion(); err != nil {
			return err
		}
		d.asked = slices.DeleteFunc(d.asked, func(at time.Time) bool { return time.Since(at) > time.Hour })
		switch {
		case slices.Contains(d.refused, site):
			return c.notAdmitted(site, "and the operator has refused it")
		case len(d.asked) >= siteQuestionsPerHour:
			return c.leaveToOperator(site, c.notAdmitted(site, "and the operator was asked about enough sites for an hour"))
		}
		d.asked = append(d.asked, time.Now())
		c.pose(siteSlot, site.String(), facts)
	}
	q := c.questions[siteSlot]
	answer, err := c.await(siteSlot)
	if err != nil {
		return err
	}
	switch answer.Outcome {
	case confirm.Approved, confirm.Always:
		return c.grantSite(q)
	case confirm.Unavailable:
		d.asked = d.asked[:max(0, len(d.asked)-1)]
		return c.leaveToOperator(site, refusal.New(refusal.OriginNotAllowed, "%s is not admitted, and the operator cannot be asked about it", site))
	}
	return c.notAdmitted(site, "and the operator did not admit it")
}

// closeSiteQuestion makes room for a question about another site. A yes that
// came after the model had moved on still counts, so the operator is not asked twice.
func (c *call) closeSiteQuestion() error {
	q := c.questions[siteSlot]
	if q == nil || !q.hasEnded() || (q.answer.Outcome != confirm.Approved && q.answer.Outcome != confirm.Always) {
		c.retire(siteSlot)
		return nil
	}
	if err := c.grantSite(q); err != nil {
		return err
	}
	c.unjournaled = append(c.unjournaled, fmt.Sprintf("an earlier question admitted %s: %s", q.facts.Origin, q.answer.Outcome))
	c.spend(siteSlot)
	return nil
}

// grantSite applies the operator's yes to a question about a site.
func (c *call) grantSite(q *question) error {
	site, err := origin.Parse(q.facts.Origin)
	switch {
	case err != nil:
	case q.answer.Outcome == confirm.Approved:
		c.discovery.admitted = append(c.discovery.admitted, origin.Exactly(site))
	case q.answer.Outcome == confirm.Always:
		err = c.allowAlways(site)
	}
	if err != nil {
		return err
	}
	return c.reloadRules()
}

func (c *call) allowAlways(site origin.Origin) error {
	return c.updateRules(func(p *profile.Profile) error {
		if !slices.Contains(p.AllowedOrigins, origin.Exactly(site)) {
			p.AllowedOrigins = append(p.AllowedOrigins, origin.Exactly(site))
		}
		return nil
	})
}

// asksEachChange reports whether the operator wants a question before every change on a site.
func (c *call) asksEachChange(site origin.Origin) bool {
	return slices.ContainsFunc(c.profile.ConfirmEachChange, func(p origin.Pattern) bool { return p.Matches(site) || p.Restricts(site) })
}
