package dist

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/goreleaser/chglog"
)

// changelogFile is the one list of releases. rpm's and pacman's derive from it.
const changelogFile = "debian/changelog"

// changelog has the newest release first.
type changelog []entry

type entry struct {
	version Version
	time    time.Time
	changes []string // each may have several lines
}

var (
	entryHead = regexp.MustCompile(`^` + name + ` \((\S+)-` + revision + `\) \S+; urgency=\w+$`)
	entryFoot = regexp.MustCompile(`^ -- .* <.*>  (.*)$`)
)

// changelog returns the history that ends in this build. A snapshot adds an
// entry of its own; a release must have one written.
func (r *Release) changelog() (changelog, error) {
	data, err := r.read(changelogFile)
	if err != nil {
		return nil, err
	}
	log, err := parseChangelog(string(data))
	switch {
	case err != nil:
		return nil, err
	case r.Version.Snapshot != "":
		// Both formats' linters want the dates in order.
		when := log[0].time.Add(time.Second)
		if r.Time.After(when) {
			when = r.Time
		}
		return append(changelog{{r.Version, when, []string{"Development snapshot."}}}, log...), nil
	case log[0].version != r.Version:
		return nil, fmt.Errorf("%s starts at %s: add an entry for %s-%s", changelogFile, log[0].version, Debian.Version(r.Version), revision)
	}
	return log, nil
}

func parseChangelog(text string) (changelog, error) {
	var log changelog
	var open *entry
	for i, line := range strings.Split(text, "\n") {
		var err error
		switch head, foot := entryHead.FindStringSubmatch(line), entryFoot.FindStringSubmatch(line); {
		case strings.TrimSpace(line) == "":
		case open == nil && head != nil:
			open = &entry{}
			open.version, err = ParseVersion(strings.Replace(head[1], "~", "-", 1))
		case open != nil && strings.HasPrefix(line, "  * "):
			open.changes = append(open.changes, line[4:])
		case open != nil && len(open.changes) > 0 && strings.HasPrefix(line, "    "):
			open.changes[len(open.changes)-1] += "\n" + line[4:]
		case open != nil && len(open.changes) > 0 && foot != nil:
			open.time, err = time.Parse(time.RFC1123Z, foot[1])
			log, open = append(log, *open), nil
		default:
			err = fmt.Errorf("%q is out of place; deb-changelog(5) has the format", line)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", changelogFile, i+1, err)
		}
	}
	if open != nil || len(log) == 0 {
		return nil, fmt.Errorf("%s does not end with a signed entry; deb-changelog(5) has the format", changelogFile)
	}
	return log, nil
}

func (e entry) bullets(mark string) string {
	var out strings.Builder
	for _, change := range e.changes {
		out.WriteString(mark + strings.ReplaceAll(change, "\n", "\n"+strings.Repeat(" ", len(mark))) + "\n")
	}
	return out.String()
}

func (log changelog) debian(maintainer string) string {
	var entries []string
	for _, e := range log {
		entries = append(entries, fmt.Sprintf("%s (%s-%s) stable; urgency=medium\n\n%s\n -- %s  %s\n",
			name, Debian.Version(e.version), revision, e.bullets("  * "), maintainer, e.time.UTC().Format(time.RFC1123Z)))
	}
	return strings.Join(entries, "\n")
}

func (log changelog) arch() string {
	var entries []string
	for _, e := range log {
		entries = append(entries, fmt.Sprintf("%s  %s-%s\n%s", e.time.UTC().Format(time.DateOnly), Arch.Version(e.version), revision, e.bullets("  * ")))
	}
	return strings.Join(entries, "\n")
}

// rpm gives the entries in the shape from which nfpm fills rpm's header.
func (log changelog) rpm(maintainer string) (entries chglog.ChangeLogEntries) {
	for _, e := range log {
		converted := &chglog.ChangeLog{Semver: RPM.Version(e.version) + "-" + revision, Date: e.time.UTC(), Packager: maintainer}
		for _, change := range e.changes {
			converted.Changes = append(converted.Changes, &chglog.ChangeLogChange{Note: strings.ReplaceAll(change, "\n", "\n  ")})
		}
		entries = append(entries, converted)
	}
	return entries
}
