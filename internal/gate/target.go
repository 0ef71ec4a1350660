package gate

import (
	"slices"
	"strings"
)

// target is a Control with its words read once.
type target struct {
	Control
	// labels are its accessible name and its visible text. Either can lock it,
	// and it is harmless only if both say so.
	labels     []text
	link, page address
	form       Form
	action     address
}

func newTarget(c Control) target {
	t := target{Control: c, link: parseAddress(c.Link), page: parseAddress(c.Page)}
	for _, written := range []string{c.Name, c.Text} {
		if label := prose(written); len(label) > 0 {
			t.labels = append(t.labels, label)
		}
	}
	if c.Form != nil {
		t.form, t.action = *c.Form, parseAddress(c.Form.Action)
	}
	return t
}

// unlabelled is the target as the sender of its form, whatever it is itself called.
func (t target) unlabelled() target {
	t.labels, t.Icons, t.Hints = nil, nil, nil
	t.Name, t.Text, t.Role = "", "", "button"
	t.Submits, t.Opens, t.link = true, false, address{}
	return t
}

// onlyNarrows reports whether it is a field that searches or filters outside any
// form element. Enter there presses no button, whatever stands beside it.
func (t target) onlyNarrows() bool {
	return t.isField() && t.form.Action == "" && (t.Role == "searchbox" || t.says(searches, transient))
}

// says reports whether any label has such a phrase.
func (t target) says(senses ...sense) bool {
	return slices.ContainsFunc(t.labels, func(label text) bool { return label.has(senses...) })
}

// saysOnly reports whether every label has such a phrase.
func (t target) saysOnly(senses ...sense) bool {
	return len(t.labels) > 0 &&
		!slices.ContainsFunc(t.labels, func(label text) bool { return !label.has(senses...) })
}

// isBlank reports whether it shows no word: an icon, an arrow, a cross.
func (t target) isBlank() bool {
	return !slices.ContainsFunc(t.labels, func(label text) bool {
		return len(label) > 1 || len(label[0]) > 1
	})
}

// isNeutral reports whether its label leaves the meaning to its surroundings.
func (t target) isNeutral() bool { return t.isBlank() || t.says(proceeds) && !t.isHarmless() }

// isHarmless reports whether its label names something else than committing.
func (t target) isHarmless() bool {
	return t.saysOnly(aside, step, searches, signsIn, leaves) ||
		slices.ContainsFunc(t.labels, isTransient) && !t.says(proceeds)
}

// declines reports whether its label starts with an exception, as "Do not delete" does.
func (t target) declines() bool {
	return len(t.labels) > 0 && !slices.ContainsFunc(t.labels, func(label text) bool { return label[0] != "" })
}

func (t target) isField() bool {
	return slices.Contains([]string{"textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider"}, t.Role)
}

func (t target) isToggle() bool {
	return slices.Contains([]string{"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"}, t.Role)
}

// isEntry reports whether it stands for a record, so that its words are data.
func (t target) isEntry() bool {
	return slices.Contains([]string{"row", "cell", "gridcell", "listitem", "treeitem", "article", "heading"}, t.Role)
}

// isTitled reports whether its words are likely the title of a record, or of what it
// unfolds, and nothing says that it acts.
func (t target) isTitled() bool {
	unfolds := t.Expands && !t.isNeutral() && !t.says(priced)
	return (t.isEntry() || unfolds) && !t.isBlank() && !t.declaresRequest()
}

// declaresRequest reports whether its markup says that it sends something, or asks first.
func (t target) declaresRequest() bool { return t.Submits || t.Method != "" || t.Prompt != "" }

// onlyOpens reports whether it declares that it shows something, and nothing
// says that it acts too. What it shows is judged in its turn.
func (t target) onlyOpens() bool {
	return (t.Opens || t.Role == "tab") && !t.declaresRequest() &&
		(t.Role == "tab" || !t.leadsAway() || len(t.link.acts()) == 0)
}

// leadsAway reports whether its link is another document, not "#" for a script.
func (t target) leadsAway() bool { return t.link.document != "" && t.link.document != t.page.document }

// isPlainLink reports whether all it does, as far as can be seen, is load an address.
func (t target) isPlainLink() bool {
	if t.Role != "link" || t.Submits || t.Prompt != "" || isWrite(t.Method) {
		return false
	}
	return t.leadsAway() || t.link.isReading() && !strings.HasSuffix(t.Link, "#") && strings.Contains(t.Link, "#")
}

// method is the HTTP method that activating it would use, if one is declared.
func (t target) method() string {
	if t.Method == "" && t.Submits {
		return t.form.Method
	}
	return strings.ToLower(t.Method)
}

func isWrite(method string) bool {
	return slices.Contains([]string{"post", "put", "patch", "delete"}, strings.ToLower(method))
}

// destination is the address that activating it would call.
func (t target) destination() address {
	if t.Submits && t.link.document == "" {
		return t.action
	}
	return t.link
}

func (t target) isSearch() bool { return t.Submits && (t.form.Search || t.saysOnly(searches)) }

// isInBasket reports whether what it deletes is only a line of a shop's basket.
// A heading is weaker evidence than an address, and excuses only "Remove".
func (t target) isInBasket() bool {
	if t.page.mentions(codeBin) || t.says(lasting, secret) || prose(t.Dialog).has(lasting, secret) && !prose(t.Dialog).has(basket) {
		return false
	}
	return t.destination().isBasket() || t.page.isBasket() || t.saysOnly(basket) ||
		!t.says(deletes) && prose(t.Heading).has(basket)
}
