package importers

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"polder/internal/credential"
	"polder/internal/origin"
	"polder/internal/refusal"
)

// Report says what became of each entry.
type Report struct {
	// Added have the names under which they were stored.
	Added []Entry
	// Present counts the logins that were there already, with the same values.
	Present int
	// Failed are the logins and files that were not imported, each with its problem.
	Failed  []Entry
	Skipped map[Kind]int
	// SeedsLeft counts the TOTP seeds that were not asked for.
	SeedsLeft int
}

// Store adds the entries to the credentials in dir, and changes none that is
// there. Importing the same export again adds nothing, so an import that was
// interrupted can be repeated. The report is valid also with an error.
func Store(ctx context.Context, dir string, entries []Entry, withTOTP bool) (Report, error) {
	report := Report{Skipped: map[Kind]int{}}
	s, err := openShelf(dir)
	if err != nil {
		return report, err
	}
	for _, e := range entries {
		if err := ctx.Err(); err != nil {
			return report, err
		}
		if e.Skip != "" {
			report.Skipped[e.Skip]++
			continue
		}
		if e.Problem == "" {
			report.screen(&e, withTOTP)
		}
		if e.Problem == "" && s.holds(&e) {
			report.Present++
			continue
		}
		if e.Problem == "" {
			if err := s.add(&e); err != nil {
				return report, err
			}
		}
		if e.Problem == "" {
			report.Added = append(report.Added, e)
		} else {
			report.Failed = append(report.Failed, e)
		}
	}
	return report, nil
}

// screen takes out a seed that is unwanted or unusable.
func (r *Report) screen(e *Entry, withTOTP bool) {
	c := &e.Credential
	switch {
	case c.TOTP == "":
	case !withTOTP:
		c.TOTP = ""
		r.SeedsLeft++
	case credential.CheckTOTP(c.TOTP) != nil:
		c.TOTP = ""
		e.remark("its TOTP seed is of a kind that Polder cannot use, and was left out")
	}
	if len(c.Keys()) == 0 {
		e.Problem = "it has no user name or password"
	} else if c.Password == "" {
		e.remark("it has no password")
	}
}

// shelf is the credentials directory, with an index of its accounts.
type shelf struct {
	dir      string
	taken    map[string]bool
	accounts map[account][]shelved
}

type account struct {
	site     origin.Origin
	username string
}

type shelved struct {
	name string
	credential.Credential
	// imported is true if this export has it.
	imported bool
}

func openShelf(dir string) (*shelf, error) {
	names, err := credential.Names(dir)
	s := &shelf{dir: dir, taken: map[string]bool{}, accounts: map[account][]shelved{}}
	for _, name := range names {
		c, _ := credential.Read(dir, name) // one that cannot be read still has its name
		s.note(shelved{name: name, Credential: c})
	}
	return s, err
}

func (s *shelf) note(c shelved) {
	s.taken[c.name] = true
	for _, site := range c.Origins {
		s.accounts[account{site, c.Username}] = append(s.accounts[account{site, c.Username}], c)
	}
}

// holds reports whether the entry is stored already. Otherwise it leaves the
// entry only the origins where it is new, since a second credential for one
// account would make each use of it ambiguous.
func (s *shelf) holds(e *Entry) bool {
	c := &e.Credential
	var fresh []origin.Origin
	for _, site := range c.Origins {
		known := s.accounts[account{site, c.Username}]
		same := slices.IndexFunc(known, func(k shelved) bool {
			return k.Password == c.Password && (c.TOTP == "" || k.TOTP == c.TOTP)
		})
		switch {
		case same >= 0:
			known[same].imported = true
		case len(known) == 0:
			fresh = append(fresh, site)
		case known[0].imported:
			// The export itself has both, and only the operator knows which is current.
			fresh = append(fresh, site)
			e.remark("the same account as " + known[0].name + ", with other values")
		default:
			e.Problem = "this account is stored as " + known[0].name + " with other values; to replace it, remove that and import again"
			return false
		}
	}
	c.Origins = fresh
	return len(fresh) == 0
}

// add stores the entry under the first free name. Its error ends the import.
func (s *shelf) add(e *Entry) error {
	base := baseName(*e)
	for n := 1; ; n++ {
		if e.Name = base; n > 1 {
			e.Name += "-" + strconv.Itoa(n)
		}
		if s.taken[e.Name] {
			continue
		}
		switch err := credential.Create(s.dir, e.Name, e.Credential); {
		case errors.Is(err, fs.ErrExist):
		case refusal.Is(err, refusal.CredentialInvalid):
			e.Problem = errors.Unwrap(err).Error()
			return nil
		case err != nil:
			return err
		default:
			s.note(shelved{e.Name, e.Credential, true})
			return nil
		}
	}
}

// baseName is the entry's own name or its host. A model sees the names, so they
// are not made from titles, which often hold a user name or a hint.
func baseName(e Entry) string {
	const roomForNumber = len("-50000")
	name := e.Name
	if !credential.ValidName(name) {
		name = strings.TrimPrefix(e.Credential.Origins[0].Host, "www.")
		name = strings.TrimLeft(strings.NewReplacer("[", "ip-", "]", "", ":", "-").Replace(name), "_-")
	}
	if name = name[:min(len(name), credential.MaxNameLength-roomForNumber)]; !credential.ValidName(name) {
		return "site"
	}
	return name
}
