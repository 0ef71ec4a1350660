package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"polder/internal/operator/console"
)

// overview lists the commands of a group, or all of them.
func (e *env) overview(groupName string) {
	listed := group(groupName)
	if groupName == "" {
		listed = slices.DeleteFunc(commands(), func(c command) bool { return c.hidden })
		e.say("Polder gives a model guarded eyes and hands in your browser.\n")
	}
	e.say("%s polder [--profile FILE] COMMAND [FLAGS]\n", e.out.Paint(console.Bold, "Usage:"))
	width := 0
	for _, c := range listed {
		width = max(width, len(c.name))
	}
	for _, c := range listed {
		e.say("  %s%s  %s", e.out.Paint(console.Bold, c.name), strings.Repeat(" ", width-len(c.name)), c.summary)
	}
	if groupName == "" {
		e.say("\nTo begin: polder start; polder sites allow ORIGIN; polder client add claude")
	}
	e.say("\nEach command takes --help. The manual is polder(1).")
}

func (e *env) help(c command, flags *pflag.FlagSet) {
	e.say("%s polder %s\n\n%s.", e.out.Paint(console.Bold, "Usage:"), strings.TrimSpace(c.name+" [FLAGS] "+c.args), c.summary)
	if c.detail != "" {
		e.say("\n%s", c.detail)
	}
	e.say("\n%s\n%s", e.out.Paint(console.Bold, "Flags:"), strings.TrimRight(flags.FlagUsagesWrapped(80), "\n"))
}

// nextWords lists the words that can follow polder, or a group's name.
func nextWords(groupName string) []string {
	var words []string
	for _, c := range commands() {
		first, second, _ := strings.Cut(c.name, " ")
		switch {
		case c.hidden:
		case groupName == "" && !slices.Contains(words, first):
			words = append(words, first)
		case groupName == first && second != "":
			words = append(words, second)
		}
	}
	return words
}

func unknownCommand(words []string) (topic string, err error) {
	topic = strings.Join(words[:len(words)-1], " ")
	typed := words[len(words)-1]
	best, bestDistance := "", 3
	for _, word := range nextWords(topic) {
		if d := editDistance(typed, word); d < bestDistance {
			best, bestDistance = word, d
		}
	}
	if best != "" {
		return topic, usagef("unknown command %.40q; did you mean %q?", typed, best)
	}
	return topic, usagef("unknown command %.40q", typed)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
