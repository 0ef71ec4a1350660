package main

import (
	"fmt"
	"regexp"
	"strings"
)

// driver does each step in the cheapest way that one server's tools offer. Its
// methods return the text that a model would get.
type driver interface {
	navigate(address string) string
	// look reads the page's controls, and picture adds a screenshot to that.
	look() string
	picture()
	// findRow reads enough to act on the row with a text, and findText enough to read that text.
	findRow(text string) string
	findText(text string) string
	// reference returns the handle of the first control with a name in a result.
	reference(result, name string) string
	click(reference string) string
	// clickAndSee also returns what the click did.
	clickAndSee(reference string) string
	fill(fields []field) string
}

// field is a control and what to put there. Its role is textbox, checkbox or combobox.
type field struct{ name, role, value, reference string }

const controlRoles = `(?:link|button|textbox|searchbox|checkbox|combobox|tab|DisclosureTriangle)`

func firstGroup(pattern, name, text string) string {
	if found := regexp.MustCompile(fmt.Sprintf(pattern, controlRoles+` "`+regexp.QuoteMeta(name)+` ?"`)).FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

func each(fields []field, write func(field) string) string {
	texts := make([]string, len(fields))
	for i, f := range fields {
		texts[i] = write(f)
	}
	return strings.Join(texts, ",")
}

type polder struct{ *server }

func (p polder) navigate(address string) string { return p.call("navigate", `{"url":%q}`, address) }
func (p polder) look() string                   { return p.call("observe", `{"image":false}`) }
func (p polder) picture()                       { p.call("observe", `{}`) }
func (p polder) findRow(text string) string     { return p.call("find", `{"text":%q}`, text) }
func (p polder) findText(text string) string    { return p.findRow(text) }
func (p polder) click(mark string) string       { return p.call("click", `{"mark":%s}`, mark) }
func (p polder) clickAndSee(mark string) string { return p.click(mark) }

func (polder) reference(result, name string) string { return firstGroup(`\[(\d+)\] %s`, name, result) }

func (p polder) fill(fields []field) string {
	write := func(f field) string { return fmt.Sprintf(`{"mark":%s,"text":%q}`, f.reference, f.value) }
	if len(fields) == 1 {
		return p.call("fill", "%s", write(fields[0]))
	}
	return p.call("fill_form", `{"fields":[%s]}`, each(fields, write))
}

type playwright struct{ *server }

func (p playwright) navigate(address string) string {
	return p.call("browser_navigate", `{"url":%q}`, address)
}
func (p playwright) look() string                { return p.call("browser_snapshot", `{}`) }
func (p playwright) findText(text string) string { return p.call("browser_find", `{"text":%q}`, text) }
func (p playwright) click(ref string) string     { return p.call("browser_click", `{"target":%q}`, ref) }

// findRow reads the row itself, of which a search shows only a few lines.
func (p playwright) findRow(text string) string {
	found := p.findText(text)
	rows := regexp.MustCompile(`- row [^\n]*ref=(\w+)`).FindAllStringSubmatch(found[:max(0, strings.LastIndex(found, text))], -1)
	if rows == nil {
		return found
	}
	return p.call("browser_snapshot", `{"target":%q}`, rows[len(rows)-1][1])
}

// clickAndSee counts the snapshot that the click writes to a file as seen.
func (p playwright) clickAndSee(ref string) string { return p.click(ref) }

func (p playwright) picture() {
	p.look()
	p.call("browser_take_screenshot", `{"scale":"css"}`)
}

func (playwright) reference(result, name string) string {
	return firstGroup(`%s[^\n]*ref=(\w+)`, name, result)
}

func (p playwright) fill(fields []field) string {
	return p.call("browser_fill_form", `{"fields":[%s]}`, each(fields, func(f field) string {
		return fmt.Sprintf(`{"target":%q,"name":%q,"type":%q,"value":%q}`, f.reference, f.name, f.role, f.value)
	}))
}

type devtools struct{ *server }

func (d devtools) navigate(address string) string {
	return d.call("navigate_page", `{"pageId":1,"url":%q}`, address)
}
func (d devtools) look() string            { return d.call("take_snapshot", `{"pageId":1}`) }
func (d devtools) findRow(string) string   { return d.look() }
func (d devtools) findText(string) string  { return d.look() }
func (d devtools) click(uid string) string { return d.call("click", `{"pageId":1,"uid":%q}`, uid) }

func (d devtools) clickAndSee(uid string) string {
	return d.call("click", `{"pageId":1,"uid":%q,"includeSnapshot":true}`, uid)
}

func (d devtools) picture() {
	d.look()
	d.call("take_screenshot", `{"pageId":1}`)
}

func (devtools) reference(result, name string) string {
	return firstGroup(`uid=(\S+) %s`, name, result)
}

func (d devtools) fill(fields []field) string {
	return d.call("fill_form", `{"pageId":1,"elements":[%s]}`, each(fields, func(f field) string {
		return fmt.Sprintf(`{"uid":%q,"value":%q}`, f.reference, f.value)
	}))
}

type agentBrowser struct{ *server }

func (a agentBrowser) navigate(address string) string {
	return a.call("agent_browser_open", `{"url":%q}`, address)
}
func (a agentBrowser) look() string          { return a.call("agent_browser_snapshot", `{}`) }
func (a agentBrowser) findRow(string) string { return a.look() }

func (a agentBrowser) findText(string) string {
	return a.call("agent_browser_get_text", `{"selector":"main"}`)
}

func (a agentBrowser) click(ref string) string {
	return a.call("agent_browser_click", `{"selector":"@%s"}`, ref)
}
func (a agentBrowser) clickAndSee(ref string) string { return a.click(ref) + a.look() }

func (a agentBrowser) picture() {
	a.look()
	a.call("agent_browser_screenshot", `{}`)
}

func (agentBrowser) reference(result, name string) string {
	return playwright{}.reference(result, name)
}

func (a agentBrowser) fill(fields []field) string {
	return each(fields, func(f field) string {
		switch f.role {
		case "checkbox":
			return a.call("agent_browser_check", `{"selector":"@%s"}`, f.reference)
		case "combobox":
			return a.call("agent_browser_select", `{"selector":"@%s","values":[%q]}`, f.reference, f.value)
		}
		return a.call("agent_browser_fill", `{"selector":"@%s","text":%q}`, f.reference, f.value)
	})
}
