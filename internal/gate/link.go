package gate

// link gathers the evidence on a plain link. Nearly all of them only show a
// page, but nothing stops a site from acting on a GET, so one that reads as an
// order is locked, unless the order needs something typed first.
func link(t target) evidence {
	if t.link.onlyTells() {
		return nil
	}
	var found evidence
	for _, label := range t.labels {
		for _, category := range orderIn(label) {
			found.addIf(linkCanAct(t, label, category), ByWording, category)
		}
	}
	for _, category := range t.link.acts() {
		// /buy and /password/change show a form; /buy?item=7 may not.
		enough := t.link.names && category != SecretChange || t.isNeutral() && category == Deletion ||
			t.link.names && t.link.mentions(revokes)
		found.addIf(enough && !t.says(topic), ByAddress, category)
	}
	found.addIf(t.isBlank() && showsBin(t) && t.link.names, ByIcon, Deletion)
	if t.isNeutral() && !t.isBlank() {
		found = append(found, question(t)...)
	}
	return excuseBasket(t, found)
}

func linkCanAct(t target, label text, category Category) bool {
	switch category {
	case Payment:
		// "Pay now", but not "Pay transparency at Acme".
		return label.is(1, pay) || hasAmount(t.Name, t.Text) || len(t.link.acts()) > 0
	case SecretChange:
		return label.has(revokes, deletes, removes) || label.is(0, rekeys) && !label.has(changes)
	default:
		return label.has(deletes) || t.link.names || len(t.link.acts()) > 0
	}
}
