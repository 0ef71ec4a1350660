// Package wording puts a question into the operator's language. The server's
// facts come first; what the page or the model wrote is quoted and attributed.
package wording

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"polder/internal/confirm"
	"polder/internal/gate"
	"polder/internal/untrusted"
)

// Options adapt a prompt to its reader.
type Options struct {
	// Languages are codes such as "fr", best first. English is the fallback.
	Languages []string
	// Again says that the last answer came too soon to count.
	Again bool
}

// Longest quotes, in characters.
const (
	fullQuote  = 160
	briefQuote = 56
	modelQuote = 240
)

// Prompt words a question.
func Prompt(q confirm.Question, o Options) confirm.Prompt {
	l := pick(o.Languages)
	p := confirm.Prompt{
		Title:  l.line("Polder", l.title(q)),
		Facts:  wrap(l.facts(q), factColumns),
		Quotes: wrap(l.quotes(q), quoteColumns),
		Brief:  l.brief(q),
		Refuse: l.refuse, Close: l.close, Allow: l.allow,
	}
	if o.Again {
		p.Facts = append(p.Facts, l.again)
	}
	switch q.Kind {
	case confirm.NewSite:
		p.Grants = []confirm.Grant{{Outcome: confirm.Approved, Label: l.forNow}, {Outcome: confirm.Always, Label: l.always}}
		return p
	case confirm.HandOver:
		p.Refuse, p.Allow = l.giveUp, l.handBack
	}
	p.Grants = []confirm.Grant{{Outcome: confirm.Approved, Label: p.Allow}}
	return p
}

func (l *language) title(q confirm.Question) string {
	if title, ok := l.categories[q.Category]; ok && q.Kind == confirm.LockedAction {
		return title
	}
	if q.Kind == confirm.MoreActions || q.Kind == confirm.MorePages {
		return fmt.Sprintf(l.titles[q.Kind], q.Count)
	}
	return l.titles[q.Kind]
}

func (l *language) facts(q confirm.Question) []string {
	return present(
		l.line(l.site, q.Origin), // never cut: its end is what tells two sites apart
		l.line(l.session, oneLine(q.Session, briefQuote)),
		l.line(l.action, l.gesture(q)),
		l.line(l.why, l.reasonsFor(q.Reasons)),
		l.explanations[q.Kind],
	)
}

func (l *language) quotes(q confirm.Question) []string {
	label, choice := l.label, l.choice
	switch q.Tool {
	case "handle_dialog":
		label = l.message
	case "drag":
		choice = l.onto
	}
	lines := present(
		l.line(label, l.quote(q.Label, fullQuote)),
		l.line(choice, l.quote(q.Choice, fullQuote)),
		l.line(l.amounts, amounts(q.Amounts, 6)),
		l.line(l.row, l.quote(rowOf(q), fullQuote)),
		l.line(l.context, l.quote(q.Context, fullQuote)),
		l.line(l.sendsTo, destination(q.SendsTo, briefQuote)),
	)
	if len(lines) > 0 {
		lines = append([]string{l.pageWords}, lines...)
	}
	if said := l.quote(q.ModelText, modelQuote); said != "" {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, l.modelWords, said)
	}
	return lines
}

// brief keeps within the six lines that notification daemons show.
func (l *language) brief(q confirm.Question) []string {
	reason := l.line(l.why, l.reasonsFor(q.Reasons))
	if reason == "" {
		reason = l.explanations[q.Kind]
	}
	modelRoom := briefQuote
	if q.Kind == confirm.HandOver {
		modelRoom = modelQuote
	}
	return present(
		joined(q.Origin, oneLine(q.Session, briefQuote), l.gesture(q)),
		reason,
		l.line(l.pageSays, joined(l.quote(q.Label, briefQuote), l.quote(q.Choice, briefQuote), amounts(q.Amounts, 4))),
		cmp.Or(l.line(l.pageRow, l.quote(rowOf(q), briefQuote)), l.line(l.pageContext, l.quote(q.Context, briefQuote))),
		l.line(l.sendsTo, destination(q.SendsTo, briefQuote/2)),
		l.line(l.modelSays, l.quote(q.ModelText, modelRoom)),
	)
}

func (l *language) gesture(q confirm.Question) string {
	if q.Kind == confirm.HandOver {
		return ""
	}
	name, known := l.gestures[q.Tool]
	if !known {
		name = q.Tool
	}
	return strings.TrimSpace(name + " " + oneLine(q.Key, briefQuote))
}

func (l *language) reasonsFor(reasons []gate.Reason) string {
	var words []string
	for _, reason := range reasons[:min(len(reasons), 3)] {
		words = append(words, l.reasons[reason])
	}
	return strings.Join(present(words...), ", ")
}

func (l *language) line(name, value string) string {
	if value == "" {
		return ""
	}
	return name + l.colon + value
}

// quote keeps foreign words inside their quotation marks: they cannot close
// the quote, nor start a line that looks like ours.
func (l *language) quote(text string, room int) string {
	text = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`"“”„‟«»″ʺ˝❝❞〝〞＂`, r) {
			return '\''
		}
		return r
	}, oneLine(text, room))
	if text == "" {
		return ""
	}
	return l.openQuote + text + l.closeQuote
}

// oneLine cuts the middle out of a long text, as a row often ends with what counts.
func oneLine(text string, room int) string {
	runes := []rune(strings.Join(strings.Fields(untrusted.Clean(text)), " "))
	if len(runes) <= room {
		return string(runes)
	}
	tail := room / 3
	return string(runes[:room-tail-1]) + "…" + string(runes[len(runes)-tail:])
}

// rowOf leaves out a row that only repeats the label.
func rowOf(q confirm.Question) string {
	if strings.TrimSpace(q.Row) == strings.TrimSpace(q.Label) {
		return ""
	}
	return q.Row
}

// amounts keeps both ends of a long list: the label's own sum is first, and a total last.
func amounts(all []string, room int) string {
	var shown []string
	for i, amount := range all {
		switch {
		case len(all) <= room || i < room/2 || i >= len(all)-room/2:
			shown = append(shown, oneLine(amount, 24))
		case i == room/2:
			shown = append(shown, "…")
		}
	}
	return joined(shown...)
}

// destination shows the whole host, and of the path what there is room for.
func destination(address string, pathRoom int) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return oneLine(address, fullQuote)
	}
	const longestHost = 300
	return oneLine(u.Scheme+"://"+u.Host, longestHost) + oneLine(u.EscapedPath(), pathRoom)
}

func joined(parts ...string) string { return strings.Join(present(parts...), " · ") }

func present(texts ...string) []string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}
