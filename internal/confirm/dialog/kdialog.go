package dialog

import (
	"context"
	"html"
	"strings"

	"polder/internal/confirm"
	"polder/internal/desktop"
)

// untypable starts each approving item, since typing an item's first letter selects it.
const untypable = "✓ "

// kdialog shows a menu whose selected item refuses. It ends with status 0 and
// the chosen item's tag on stdout.
func kdialog(ctx context.Context, env desktop.Env, p confirm.Prompt, shown func()) (confirm.Outcome, error) {
	args := []string{
		"--title", p.Title, "--default", p.Refuse,
		"--menu", richText(p), string(confirm.Refused), p.Refuse,
	}
	for _, grant := range p.Grants {
		args = append(args, string(grant.Outcome), untypable+grant.Label)
	}
	shown()
	ended, err := run(ctx, env, nil, "kdialog", args...)
	if err != nil {
		return "", err
	}
	for _, grant := range p.Grants {
		if ended.code == 0 && ended.answer == string(grant.Outcome) {
			return grant.Outcome, nil
		}
	}
	return confirm.Refused, nil
}

func richText(p confirm.Prompt) string {
	lines := p.Lines()
	for i, line := range lines {
		// kdialog reads backslash escapes before Qt reads the markup.
		lines[i] = strings.ReplaceAll(html.EscapeString(line), `\`, "&#92;")
	}
	return `<qt><p align="left"><b>` + html.EscapeString(p.Title) + "</b><br><br>" + strings.Join(lines, "<br>") + "</p></qt>"
}
