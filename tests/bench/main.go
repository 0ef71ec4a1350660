// Command bench runs Polder beside three other browser servers, on the same
// pages and the same Chromium, and prints the figures of docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
)

type bench struct {
	site                    *site
	scratch, peersDir, node string
	// contenders has Polder first.
	contenders []*contender
	results    []result
	only       *regexp.Regexp
	undo       []func()
}

func main() {
	chart := flag.String("chart", "", "also draw the ratios in this SVG `file`")
	alone := flag.Bool("alone", false, "run only Polder")
	transcripts := flag.String("transcripts", "", "save each server's chores in this `directory`")
	only := flag.String("only", "", "take only the measures that match this `expression`")
	flag.Parse()

	b := &bench{}
	defer b.end()
	b.only = must(regexp.Compile(*only))
	b.scratch = must(os.MkdirTemp("", "bench"))
	b.later(func() { _ = os.RemoveAll(b.scratch) })
	var stopSite func()
	b.site, stopSite = startSite()
	b.later(stopSite)
	b.installPeers()
	b.contenders = []*contender{b.setUpPolder()}
	if !*alone {
		b.contenders = append(b.contenders, b.setUpPeers()...)
	}

	b.measureStart()
	b.measureReading()
	b.measureActing()
	b.measureChores(*transcripts)
	b.printComparison()
	if *chart != "" {
		check(os.WriteFile(*chart, b.chart(), 0o644))
	}
	if b.only.MatchString("Growth") {
		b.measureGrowth()
	}
}

func (b *bench) later(undo func()) { b.undo = append(b.undo, undo) }

// end stops what was started, however the run ended. A figure is worthless once a step has failed, so check ends the run.
func (b *bench) end() {
	failure := recover()
	for _, undo := range slices.Backward(b.undo) {
		undo()
	}
	if failure != nil {
		fmt.Fprintln(os.Stderr, "bench:", failure)
		os.Exit(1)
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, "bench: "+format+"\n", args...) }
