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
		e.define(c.name, width, c.summary)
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
	e.say("\n%s", e.out.Paint(console.Bold, "Flags:"))
	// pflag's own list would add [=true|false] to every switch.
	var terms, meanings []string
	width := 0
	flags.VisitAll(func(flag *pflag.Flag) {
		term := "--" + flag.Name
		if flag.Shorthand != "" {
			term = "-" + flag.Shorthand + ", " + term
		}
		value, meaning := pflag.UnquoteUsage(flag)
		if flag.NoOptDefVal == "" {
			term += " " + value
		}
		terms, meanings, width = append(terms, term), append(meanings, meaning), max(width, len(term))
	})
	for i, term := range terms {
		e.define(term, width, meanings[i])
	}
}

// define writes a term in a column of that width, and its meaning beside it.
func (e *env) define(term string, width int, meaning string) {
	for _, line := range console.Wrap(meaning, e.out.Width()-width-4) {
		e.say("  %s%s  %s", e.out.Paint(console.Bold, term), console.Pad("", width-len(term)), line)
		term = ""
	}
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

// synonyms are what other programs call Polder's commands.
var synonyms = map[string]string{
	"status": "check", "doctor": "check", "init": "start", "setup": "start", "up": "start", "unlock": "open",
	"stop": "close", "down": "close", "lock": "close", "log": "journal", "logs": "journal",
	"allow": "sites allow", "deny": "sites deny", "add": "allow", "block": "deny", "ls": "list", "rm": "remove", "delete": "remove",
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
	if _, exists := findCommand(strings.TrimSpace(topic + " " + synonyms[typed])); exists && synonyms[typed] != "" {
		best = synonyms[typed]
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
