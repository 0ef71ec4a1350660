package gate

import (
	"slices"
	"strings"
)

// button gathers the evidence on a control that runs a script or sends a form.
func button(t target) evidence {
	found := wording(t)
	found.add(ByQuestion, asked(t.Prompt, false)...)
	found.addIf(warns(t.Prompt), ByQuestion, Confirmation)
	found.addIf(t.method() == "delete" && !undoesLittle(t), ByMethod, Deletion)

	if t.isSearch() && len(found) == 0 {
		return nil
	}
	// A label that speaks for itself is not overruled by what stands around
	// it: "Delete" beside a price is no payment.
	speaks := found.namesOtherThan(Payment)
	for _, f := range slices.Concat(looks(t), sentForm(t), sentScope(t), question(t)) {
		found.addIf(!speaks || f.category != Payment, f.reason, f.category)
	}
	found.addIf(!found.namesOtherThan(Payment) && isPriced(t), ByAmount, Payment)
	return excuseBasket(t, found)
}

func wording(t target) evidence {
	const longestLabel = 14 // words; more is a clickable card
	var found evidence
	for _, label := range t.labels {
		if onlyAsks(label) {
			continue
		}
		if label.longerThan(longestLabel) && !t.Submits {
			label = label[:3]
		}
		found.add(ByWording, meaning(label)...)
		if !t.Expands {
			found.add(ByWording, named(label)...)
			found.addIf(clausePays(label), ByWording, Payment)
			if len(found) == 0 {
				found.add(ByWording, presumed(label)...)
			}
		}
	}
	// Russian and Ukrainian have one word for a basket and a bin.
	found.addIf(t.page.mentions(codeBin) && t.says(basket) && t.says(deletes, removes), ByWording, Deletion)
	// "Regenerate" in the row of a token.
	for _, label := range t.labels {
		if label.is(1, revokes) || t.Submits && label.is(1, changes) && !label.has(signsUp) && isSmall(t.form) {
			found.addIf(prose(t.Heading).has(secret) || prose(t.Row).has(secret), ByHeading, SecretChange)
		}
	}
	return found
}

// undoesLittle recognises the harmless uses of the DELETE method.
func undoesLittle(t target) bool {
	return t.saysOnly(leaves) || slices.ContainsFunc(t.labels, isTransient) ||
		t.isBlank() && t.destination().mentions(leaves)
}

// looks reads what a control without telling words shows and is called in the markup.
func looks(t target) evidence {
	var found evidence
	markup := code(slices.Concat(t.Hints, t.Icons)...)
	if t.isHarmless() || t.isBlank() && markup.has(codeAside) && !showsBin(t) {
		return nil
	}
	found.addIf(showsBin(t), ByIcon, Deletion)
	found.addIf(t.saysOnly(codeWallet) || t.isBlank() && markup.has(codeWallet), ByIcon, Payment)
	found.addIf(markup.has(codePay) && (t.isNeutral() || t.Submits && isWrite(t.method())), ByMarkup, Payment)
	if t.isNeutral() {
		found.addIf(markup.has(codeDelete) && !isTransient(markup), ByMarkup, Deletion)
		found.addIf(markup.has(codeSecret) && !markup.has(codeAside) && t.Submits, ByMarkup, SecretChange)
	}
	if !t.Submits {
		found.add(ByAddress, addressed(t)...)
	}
	return found
}

func showsBin(t target) bool {
	return strings.ContainsAny(t.Name+t.Text, "🗑🚮") || code(t.Icons...).has(codeBin) ||
		t.isBlank() && code(t.Hints...).has(codeBin)
}

// addressed returns what the address that a button calls is named for. A form
// that posts to its own page says nothing of that page's other buttons, nor
// does "#".
func addressed(t target) []Category {
	to := t.destination()
	if to.document == t.page.document && !t.Submits {
		return nil
	}
	categories := to.acts()
	if isWrite(t.method()) && to.collects() && !t.isHarmless() {
		categories = append(categories, Payment)
	}
	return categories
}

// question reads what a control answers: the dialog around it, or its heading.
func question(t target) evidence {
	agrees := t.isNeutral() && (!t.isBlank() || t.Submits)
	if t.isHarmless() || t.declines() || t.isBlank() && !agrees {
		return nil
	}
	var found evidence
	// A cookie notice speaks of deleting and of payments, and asks about neither.
	onlyQuestions := !agrees || prose(t.Dialog).has(notice)
	found.add(ByQuestion, asked(t.Dialog, onlyQuestions)...)
	if !agrees {
		return found
	}
	found.addIf(warns(t.Dialog), ByQuestion, Confirmation)
	found.add(ByQuestion, asked(t.Nearby, true)...)
	if heading := prose(t.Heading); !heading.has(topic) && !t.page.isReading() && !isSignIn(t) {
		acts := isWrite(t.method()) || t.Submits && t.form.Method != "get" || t.Role != "link" && !t.Submits
		if acts || strings.ContainsAny(t.Heading, "?？") {
			found.add(ByHeading, announced(heading)...)
			found.addIf(heading.has(sure) || prose(t.Nearby).has(irreversible), ByQuestion, Confirmation)
		}
	}
	return found
}

// isPriced finds an amount on or by a control that could be agreeing to it.
func isPriced(t target) bool {
	if t.isHarmless() || t.Submits && t.form.Method == "get" && !t.says(priced, proceeds) {
		return false
	}
	onLabel := hasAmount(t.Name, t.Text)
	if !onLabel && (isPriceFilter(t) || isMailingList(t)) {
		return false
	}
	around := hasAmount(t.Nearby, t.Dialog, t.Row) || hasAmount(t.form.Choices...) || asksAmount(t.form)
	switch {
	case spendsItsPrice(t.Name), spendsItsPrice(t.Text):
		return true
	case t.says(priced):
		return onLabel || around
	case t.says(proceeds):
		return onLabel || hasAmount(t.Nearby, t.Dialog) || t.Submits && around
	case t.says(sends, signsUp, purchase, payNoun):
		return onLabel
	case t.Submits:
		return onLabel || isWrite(t.method()) && hasAmount(t.Nearby)
	default:
		return onLabel && isOnlyAmount(t.Text+t.Name)
	}
}

// spendsItsPrice recognises an order that names its price: "Feature listing for $9".
func spendsItsPrice(label string) bool {
	const longestOrder = 9
	if !hasAmount(label) {
		return false
	}
	words := prose(replaceAmounts(label, " PRICE "))
	return words.has(spends) && !words.longerThan(longestOrder)
}

// isOnlyAmount recognises a button such as "$4.99", which buys in many stores.
func isOnlyAmount(label string) bool { return len(proseWords(replaceAmounts(label, ""))) == 0 }

// excuseBasket drops the deletions that only take a line out of a basket.
func excuseBasket(t target, found evidence) evidence {
	if len(found) == 0 || !t.isInBasket() {
		return found
	}
	return slices.DeleteFunc(found, func(f finding) bool { return f.category == Deletion })
}
