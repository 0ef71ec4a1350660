package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// agent stands in for a model that never errs and wastes nothing: it reads
// only when what it has already been told of the page will not do.
type agent struct {
	*contender
	site *site
	// known holds the results about the current page.
	known []string
}

func (a *agent) open(path string) { a.known = []string{a.navigate(a.site.address + path)} }

// locate returns the handle of a control, in the row with a text if one is given.
func (a *agent) locate(row, name string) string {
	in := func(result string) string {
		at := strings.LastIndex(result, row)
		switch {
		case row == "":
			return a.reference(result, name)
		case at < 0:
			return ""
		}
		return a.reference(result[at:], name)
	}
	for _, result := range slices.Backward(a.known) {
		if reference := in(result); reference != "" {
			return reference
		}
	}
	// It looks at a page that it has not seen, and searches if that is not enough or if it is after one row.
	ways := []func() string{a.look, func() string { return a.search(row, name) }}
	if row != "" || a.hasSeenPage() {
		slices.Reverse(ways)
	}
	for _, way := range ways {
		a.known = append(a.known, way())
		if reference := in(a.known[len(a.known)-1]); reference != "" {
			return reference
		}
	}
	panic(fmt.Errorf("%s shows no %q:\n%.2000s", a.name, name, a.known[len(a.known)-1]))
}

func (a *agent) search(row, name string) string {
	if row == "" {
		return a.findText(name)
	}
	return a.findRow(row)
}

func (a *agent) hasSeenPage() bool {
	return slices.ContainsFunc(a.known, func(result string) bool { return a.reference(result, "Home") != "" })
}

func (a *agent) press(row, name string) { a.known = append(a.known, a.click(a.locate(row, name))) }

func (a *agent) follow(name string) {
	a.known = []string{a.click(a.locate("", name))}
	// One peer returns before the next page has come. Waiting here costs it no token.
	time.Sleep(2 * time.Second)
}

func (a *agent) enter(fields ...field) {
	for i, f := range fields {
		fields[i].reference = a.locate("", f.name)
	}
	a.known = append(a.known, a.fill(fields))
}

// learn reads an answer, for which it knows only a clue.
func (a *agent) learn(clue, answer string) {
	tells := func(result string) bool {
		at := strings.LastIndex(result, clue)
		return at >= 0 && strings.Contains(result[at:], answer)
	}
	if !slices.ContainsFunc(a.known, tells) && !tells(a.findText(clue)) {
		panic(fmt.Errorf("%s does not show %q", a.name, answer))
	}
}

// delivered checks what the site received.
func (a *agent) delivered(fields ...field) {
	posted := a.site.take()
	for until := time.Now().Add(10 * time.Second); posted == nil && time.Now().Before(until); posted = a.site.take() {
		time.Sleep(time.Millisecond)
	}
	for _, f := range fields {
		if got := posted.Get(f.name); got != f.value && (f.role != "checkbox" || got == "") {
			panic(fmt.Errorf("through %s the site received %q for %s", a.name, got, f.name))
		}
	}
}

func (a *agent) submit(path, button string, fields ...field) {
	a.open(path)
	a.enter(fields...)
	a.follow(button)
	a.delivered(fields...)
	a.learn("Your change", "saved")
}

func (a *agent) flag(rows int, order string) {
	a.open(fmt.Sprint("/orders?rows=", rows))
	a.press(order, "Flag")
	a.delivered(field{name: "flagged", value: order})
}

func text(name, value string) field { return field{name: name, role: "textbox", value: value} }
func tick(name string) field        { return field{name: name, role: "checkbox", value: "true"} }
func pick(name, value string) field { return field{name: name, role: "combobox", value: value} }

// doChores does a dozen, each judged by what the site received or by the answer that came back.
func (a *agent) doChores() {
	a.open("/help")
	a.enter(text("Search", "kettle"))
	a.follow("Go")
	a.learn("Copper kettle", "31.40")

	a.submit("/address", "Save", text("Company", "Water Board"), text("Department", "Pumps"), text("Street", "Dike Road"), text("Number", "12"),
		text("Postcode", "2611 AB"), text("Town", "Delft"), text("Phone", "015 555 0100"), text("Email", "pumps@board.example"),
		pick("Country", "Netherlands"), tick("Default"))
	a.submit("/settings", "Save", tick("Weekly digest"))
	a.submit("/product", "Add to basket", pick("Size", "42"))
	a.submit("/contact", "Send", text("Subject", "Late parcel"), text("Message", "My parcel has not come yet. Where is it?"))
	a.submit("/thread", "Add reply", text("Your reply", "After the first frost."))

	a.open("/orders?rows=20")
	a.follow("ORD-00007")
	a.learn("Tracking", "TRK-ORD-00007-NL")

	a.open("/orders?rows=20&next=20")
	a.follow("Next page")
	a.learn("ORD-00033", "Bird feeder")

	a.flag(100, "ORD-00083")

	a.open("/welcome")
	a.press("", "Only necessary")
	a.follow("Track your parcel")
	a.learn("Tracking", "TRK-latest-NL")

	a.open("/help")
	a.press("", "Warranty")
	a.learn("Warranty:", "allow 8 days")

	a.open("/article")
	a.learn("wind pump", "1927")
}
