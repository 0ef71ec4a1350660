package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"polder/internal/atomicfile"
	"polder/internal/journal"
	"polder/internal/operator/audit"
	"polder/internal/operator/console"
	"polder/internal/refusal"
	"polder/internal/vault"
)

// tableCalls is how many calls the table shows when no filter says otherwise.
const tableCalls = 50

func journalCommand() command {
	return command{
		name:    "journal",
		summary: "Show what the model did, and what you answered",
		detail:  `WHEN is an age (2h, 7d), today, yesterday, 2026-03-14 or "2026-03-14 09:30".`,
		define: func(flags *pflag.FlagSet) action {
			filters := defineFilters(flags)
			asJSON := flags.Bool("json", false, "print the lines as they are stored")
			page := flags.String("html", "", "write a timeline with its evidence to `FILE`")
			verify := flags.Bool("verify", false, "check the chain of hashes, and fail if it is broken")
			days := flags.Int("prune-evidence", 0, "delete evidence older than `DAYS` days; 0 deletes all of it")
			return func(e *env, _ []string) error {
				filter, err := filters.parse(time.Now())
				if err != nil {
					return err
				}
				prune, toPage, filtered := flags.Changed("prune-evidence"), flags.Changed("html"), filters.typed() != ""
				switch {
				case prune && (*verify || *asJSON || toPage || filtered):
					return usagef("--prune-evidence goes with no other flag")
				case *verify && (toPage || filtered):
					return usagef("--verify checks the whole journal, so it goes only with --json")
				case toPage && *asJSON:
					return usagef("--html cannot go with --json")
				case toPage && *page == "":
					return usagef("--html needs a file name")
				case *days < 0:
					return usagef("--prune-evidence takes a number of days, from 0")
				}
				v, err := e.readVault()
				switch {
				case err != nil:
					return err
				case prune:
					return e.pruneEvidence(v, *days)
				case *verify:
					return e.verifyJournal(v, *asJSON)
				case *asJSON:
					return e.printJournal(v, filter)
				case toPage:
					return e.writeReport(v, filter, filters.typed(), *page)
				case !filtered:
					filter.Last = tableCalls
				}
				return e.showJournal(v, filter)
			}
		},
	}
}

func (e *env) selectCalls(v *vault.Vault, filter audit.Filter) (s audit.Selection, err error) {
	err = e.err.Progress("Reading the journal", func() (err error) {
		s, err = audit.Select(v.Journal(), filter)
		return err
	})
	return s, err
}

func (e *env) showJournal(v *vault.Vault, filter audit.Filter) error {
	s, err := e.selectCalls(v, filter)
	if err != nil {
		return err
	}
	audit.Table(e.out, s.Calls)
	switch {
	case s.Matched > len(s.Calls):
		e.note("these are the last %d of %d calls; --last 0 shows them all.", len(s.Calls), s.Matched)
	case s.Matched == 0 && s.Verdict.Records > 0:
		e.say("No call matches.")
	case s.Matched == 0:
		e.say("No model has made a call yet.")
	}
	e.warnOfBreak(s.Verdict)
	return nil
}

func (e *env) warnOfBreak(verdict journal.Verdict) {
	if !verdict.Intact {
		e.note("the chain is broken: %s. See `%s`.", verdict.Breaks[0], e.withProfile("polder journal --verify"))
	}
}

func (e *env) printJournal(v *vault.Vault, filter audit.Filter) error {
	out := bufio.NewWriter(e.out)
	verdict, err := audit.Lines(v.Journal(), filter, func(line []byte) {
		if e.out.Width() > 0 {
			line = []byte(console.Plain(string(line)))
		}
		_, _ = fmt.Fprintf(out, "%s\n", line) // Flush reports a failure
	})
	if err := cmp.Or(out.Flush(), err); err != nil {
		return err
	}
	e.warnOfBreak(verdict)
	return nil
}

func (e *env) verifyJournal(v *vault.Vault, asJSON bool) error {
	s, err := e.selectCalls(v, audit.Filter{Last: 1})
	if err != nil {
		return err
	}
	verdict := s.Verdict
	for _, torn := range verdict.Torn {
		e.note("%s.", torn)
	}
	if !verdict.EndChecked {
		e.note("journal/head is missing, so records cut from the end would not show.")
	}
	switch {
	case asJSON:
		err = e.printJSON(verdict)
	case verdict.Intact && verdict.Records == 0:
		e.say("The journal is empty.")
	case verdict.Intact:
		e.say("The chain is intact: %s.\nLast hash: %s", console.Count(verdict.Records, "record"), verdict.LastHash)
	}
	if err != nil || verdict.Intact {
		return err
	}
	var later string
	for _, finding := range verdict.Breaks[1:] {
		later += fmt.Sprintf("Also: %s.\n", finding)
	}
	return refusal.New(refusal.JournalUnavailable, "the chain is broken: %s", verdict.Breaks[0]).
		WithFix("%sUnless the machine lost power then, something other than Polder wrote in %s.", later, v.Journal())
}

func (e *env) writeReport(v *vault.Vault, filter audit.Filter, typed, name string) error {
	path, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	if vault.Within(v.Dir(), path) {
		return refusal.New(refusal.InvalidArguments, "%s is among Polder's own files", name).
			WithFix("To keep the report encrypted, put it beside them, in %s.", v.SecretsDir())
	}
	s, err := e.selectCalls(v, filter)
	if err != nil {
		return err
	}
	var report bytes.Buffer
	if err := e.err.Progress("Gathering the evidence", func() error { return audit.Report(&report, s, v.Evidence(), typed, time.Now()) }); err != nil {
		return err
	}
	defer e.warnOfBreak(s.Verdict)
	if name == "-" || name == "/dev/stdout" {
		_, err = report.WriteTo(e.out)
		return err
	}
	if info, errStat := os.Stat(path); errStat == nil && !info.Mode().IsRegular() {
		return refusal.New(refusal.InvalidArguments, "%s is not a regular file", name).WithFix("Name a file such as journal.html, or - for standard output.")
	}
	if err := atomicfile.Write(vault.Resolve(path), report.Bytes()); err != nil {
		return refusal.New(refusal.InvalidArguments, "%s cannot be written: %w", name, cmp.Or(errors.Unwrap(err), err)).
			WithFix("Choose a directory that exists and has room.")
	}
	e.say("Wrote %s to %s (%s).", console.Count(len(s.Calls), "call"), name, console.Size(int64(report.Len())))
	if !v.Contains(path) {
		e.note("that file is outside the vault, so it is not encrypted.")
	}
	return nil
}

func (e *env) pruneEvidence(v *vault.Vault, days int) error {
	// Deleting comes before recording: a full disk is a reason to be here.
	var pruned audit.Pruned
	err := e.err.Progress("Deleting evidence", func() (err error) {
		pruned, err = audit.Prune(v.Evidence(), days, time.Now())
		return err
	})
	if err != nil {
		err = refusal.New(refusal.VolumePathRefused, "some evidence cannot be deleted: %w", err).WithFix("Check its permissions.")
	}
	if pruned.Calls == 0 {
		if err == nil {
			e.say("No evidence is that old.")
		}
		return err
	}
	what := fmt.Sprintf("the evidence of %s (%s)", console.Count(pruned.Calls, "call"), console.Size(pruned.Bytes))
	e.say("Deleted %s.", what)
	writer, errOpen := journal.Open(v.Journal())
	if errOpen != nil {
		return errOpen
	}
	entry := journal.Entry{Tool: "prune_evidence", Outcome: journal.OK, Notices: []string{"the operator deleted " + what + ", older than " + console.Count(days, "day")}}
	return cmp.Or(err, writer.Append(entry), writer.Sync(), writer.Close())
}
