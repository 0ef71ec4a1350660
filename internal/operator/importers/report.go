package importers

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"polder/internal/operator/console"
)

// Print writes the report for the operator.
func (r Report) Print(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, e := range r.Added {
		sites := make([]string, len(e.Credential.Origins))
		for i, site := range e.Credential.Origins {
			sites[i] = site.String()
		}
		fmt.Fprintf(table, "Added %s\t%s\t(%s)\n", e.Name, strings.Join(sites, " "),
			strings.Join(append([]string{e.place()}, e.Remarks...), "; "))
	}
	_ = table.Flush()
	for _, e := range r.Failed {
		fmt.Fprintf(w, "Not imported, %s: %s.\n", e.place(), e.Problem)
	}

	fmt.Fprintf(w, "Imported %s", console.Count(len(r.Added), "credential"))
	if r.Present > 0 {
		fmt.Fprintf(w, "; %d already there", r.Present)
	}
	if len(r.Failed) > 0 {
		fmt.Fprintf(w, "; %d not imported", len(r.Failed))
	}
	fmt.Fprintln(w, ".")

	var skipped []string
	for _, kind := range []Kind{Note, Card, App, Retired, Other} {
		if n := r.Skipped[kind]; n > 0 {
			skipped = append(skipped, console.Count(n, string(kind)))
		}
	}
	if len(skipped) > 0 {
		fmt.Fprintf(w, "Skipped %s.\n", strings.Join(skipped, ", "))
	}
	if r.SeedsLeft > 0 {
		fmt.Fprintf(w, "Left out %s: seeds come only with --with-totp.\n", console.Count(r.SeedsLeft, "TOTP seed"))
	}
}

func (e Entry) place() string {
	file := e.File
	if quoted := strconv.Quote(file); quoted != `"`+file+`"` {
		file = quoted
	}
	if e.Line == 0 {
		return file
	}
	return fmt.Sprintf("%s line %d", file, e.Line)
}
