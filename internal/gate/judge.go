package gate

import (
	"slices"
	"strings"
)

// Judge decides whether an action must wait for the operator.
func Judge(a Action) Verdict {
	t := newTarget(a.Control)
	var found evidence
	final := false

	switch a.Gesture {
	case Activate:
		found, final = press(t, a.Key)
	case Shortcut:
		found, final = shortcut(t, a.Key)
	case Change:
		found = change(t, a.Choice)
	case Drop:
		found = drop(t, a.Onto)
	case AcceptDialog:
		found = acceptance(a.Message)
	case Navigate:
		found = navigation(t)
		found.addIf(a.Earlier != Unlocked, ByAddress, a.Earlier)
	case Type:
		// What is typed is judged when it is sent.
		found = slide(t)
	}
	if t.SendsOnChange && (a.Gesture == Change || a.Gesture == Type) {
		sender := t.unlabelled()
		found, final = append(found, sentForm(sender)...), isFinal(sender)
	}
	found.addIf(slices.Contains([]Category{Payment, Deletion, SecretChange}, a.Declared), ByModel, a.Declared)

	v := found.verdict()
	v.Final = final || v.Category != Unlocked
	v.Amounts = slices.Concat(typedAmounts(t.form),
		amounts(t.Text, t.Name, a.Choice, a.Message, t.Prompt, t.Row, t.Dialog, strings.Join(t.form.Choices, "\n"), t.Nearby))
	return v
}

// press judges a click, Enter or Space, and the buttons that Enter in a field may press instead.
func press(t target, key string) (found evidence, final bool) {
	if t.onlyNarrows() {
		return nil, false
	}
	if key == "Enter" && t.isField() && t.Form != nil {
		t.Submits = true
	}
	own, final := activation(t), isFinal(t)
	for _, c := range t.Rivals {
		rival := newTarget(c)
		if rival.saysOnly(signsIn, signsUp) {
			own = nil // the button knows better what the form is for
		}
		found, final = append(found, activation(rival)...), final || isFinal(rival)
	}
	return append(own, found...), final
}

// activation gathers the evidence on a click, or on Enter or Space.
func activation(t target) evidence {
	switch {
	case t.isField() && !t.Submits:
		return nil
	case t.isField():
		return button(t.unlabelled())
	case t.isToggle() && !t.Submits:
		return change(t, "true")
	case t.Role == "option":
		return change(t, t.Name)
	case t.onlyOpens():
		return nil
	case t.isPlainLink():
		return link(t)
	case t.isTitled():
		return ordered(t)
	}
	return button(t)
}

// ordered reads a control whose words are more often a title than an order.
func ordered(t target) evidence {
	var found evidence
	for _, label := range t.labels {
		found.add(ByWording, orderIn(label)...)
	}
	return found
}

// slide judges moving a handle such as "Slide to pay".
func slide(t target) evidence {
	if t.Role != "slider" || t.Deferred {
		return nil
	}
	return wording(t)
}

func isFinal(t target) bool {
	if t.isSearch() {
		return false
	}
	if isWrite(t.method()) {
		return true
	}
	const longestOrder = 6
	return !t.isField() && !t.isToggle() && !t.isEntry() && !t.isPlainLink() && !t.onlyOpens() &&
		slices.ContainsFunc(t.labels, func(label text) bool {
			return label.orders(sends) && !label.longerThan(longestOrder)
		})
}

// shortcut judges a key by what it does on most sites, and by the controls
// that claim it on this one.
func shortcut(t target, key string) (found evidence, final bool) {
	for _, c := range t.Shortcuts {
		claimant := newTarget(c)
		if claimed := activation(claimant); len(claimed) > 0 {
			found = append(append(found, claimed...), finding{claimed[0].category, ByKey})
		}
		final = final || isFinal(claimant)
	}
	switch name := key[strings.LastIndex(key, "+")+1:]; {
	case name == "Delete" || name == "Backspace" || name == "#" || key == "Shift+3":
		found.addIf((!t.isField() || t.Role == "listbox") && !t.isInBasket(), ByKey, Deletion)
	case name == "Enter" || strings.EqualFold(name, "y") && t.Dialog != "":
		// With a modifier, Enter sends the form or message being written.
		sender := t.unlabelled()
		found = append(append(found, activation(t)...), button(sender)...)
		final = final || isFinal(sender) || name != key
	case name != "Tab" && name != "Escape":
		found = append(found, slide(t)...)
	}
	return found, final
}

// change judges a list, box or switch, which may act as soon as it is set.
func change(t target, choice string) evidence {
	if t.Deferred || t.form.Search {
		return nil
	}
	var found evidence
	found.add(ByQuestion, asked(t.Prompt, false)...)
	if choice != "true" && choice != "false" {
		option := prose(choice)
		for _, category := range orderIn(option) {
			// "Pay by card" picks a way to pay, and "Refund" makes one.
			found.addIf(category != Payment || option.is(1, pay) || hasAmount(choice), ByChoice, category)
		}
		found.addIf(hasAmount(choice) && t.says(priced), ByAmount, Payment)
		found.addIf(t.says(secret) && !t.saysOnly(aside) && t.Role != "option", ByWording, SecretChange)
		return found
	}
	if t.saysOnly(aside) {
		return found
	}
	for _, label := range t.labels {
		for _, category := range orderIn(label) {
			isOn := choice == "true" || category == SecretChange
			found.addIf(isOn && (category != Payment || t.Role != "radio"), ByWording, category)
		}
		found.addIf(label.is(2, secret) && t.Role != "radio", ByWording, SecretChange)
		found.addIf(choice == "true" && label.has(priced) && hasAmount(t.Name, t.Text, t.Row), ByAmount, Payment)
	}
	return found
}

// drop judges a drag by where it ends, and by a handle such as "Slide to pay".
func drop(t target, onto *Control) evidence {
	const longestLabel = 8
	var found evidence
	if t.Role == "slider" || t.Role == "button" {
		found = wording(t)
	}
	if onto == nil {
		return found
	}
	zone := newTarget(*onto)
	for _, label := range zone.labels {
		if !label.longerThan(longestLabel) {
			found.add(ByDropTarget, meaning(label)...)
			found.addIf(label.is(1, bin), ByDropTarget, Deletion)
		}
	}
	found.addIf(code(zone.Hints...).has(codeBin) || zone.isBlank() && showsBin(zone), ByDropTarget, Deletion)
	return found
}

// acceptance always locks: a page asks through confirm or prompt just before
// what it takes to be grave.
func acceptance(message string) evidence {
	var found evidence
	found.add(ByQuestion, asked(message, false)...)
	found.add(ByDialog, Confirmation)
	return found
}

// navigation judges loading an address as a click on the link that had it.
func navigation(t target) evidence {
	if t.Role != "" {
		return activation(t)
	}
	// The site is sent no fragment, so a route in one can only add to what the rest does.
	sent := t
	sent.link = parseAddress(t.link.document)
	return append(link(t), link(sent)...)
}
