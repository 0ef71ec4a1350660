package gate

import "slices"

// onlyAsks recognises a label such as "What is a refund?" or "Sign in to buy". A dialog
// that asks "Why delete your account?" is another matter.
func onlyAsks(label text) bool {
	const longestQuery = 8
	return label.has(explains) && !label.longerThan(longestQuery) &&
		!label.without(explains).has(joins) && !slices.ContainsFunc(label, isFigure)
}

// meaning returns the categories that a label's own words put it in.
func meaning(label text) []Category {
	var categories []Category
	agreesToDelete := label.has(deleting) && (label.has(proceeds) || label.has(lasting) && !label.has(about))
	destroys := (label.has(deletes, removes) || isOrder(label, clears, stored) || agreesToDelete) && !isTransient(label)
	// "Delete donations" has a payment only as its object.
	if pays(label) && (!destroys || !label.orders(deletes) || label.has(joins)) {
		categories = append(categories, Payment)
	}
	if destroys {
		categories = append(categories, Deletion)
	}
	if label.has(rekeys) || label.has(secret) && (destroys || alters(label)) || makesKey(label) ||
		namesAccess(label) && (destroys || altersAccess(label)) {
		categories = append(categories, SecretChange)
	}
	return categories
}

func pays(label text) bool {
	return label.has(pay) || (isOrder(label, commits, purchase) || isOrder(label, priced, means)) && !label.has(about)
}

// clausePays reads each side of a conjunction alone, as in "Refund and cancel": the words for
// a payment are often known only at an end. A noun after it is a title: "Delivery and payment".
func clausePays(label text) bool {
	before, after := label.clauses()
	categories := slices.Concat(meaning(before), named(before), meaning(after))
	return slices.Contains(categories, Payment) && !label.has(about)
}

// isOrder recognises a verb and its object in any order, in a text so short that they
// must belong together. They are of one language, since "para" is money only in
// Turkish, though all borrow nouns from English.
func isOrder(label text, verb, object sense) bool {
	const longestOrder, longestLooseOrder = 6, 3
	if label.longerThan(longestOrder) {
		return false
	}
	return anyPair(label.find(verb), label.find(object), func(v, o span) bool {
		isPlaced := label.isAtAnEnd(v) || !label.longerThan(longestLooseOrder)
		return isPlaced && (o.language == v.language || o.language == "en") && !o.overlaps(v)
	})
}

// alters reports whether a label changes what it names. "New token" does, and "Show new token" does not.
func alters(label text) bool {
	if label = label.without(state); label.has(shows) {
		label = label.without(newValue)
	}
	return label.has(changes, revokes)
}

// namesAccess recognises a secret that is named by its use, such as "rescue number" and "Entsperrmuster".
func namesAccess(label text) bool {
	const linkingWords = 1 // "code de secours"
	return anyPair(label.find(access), label.find(carrier), func(use, thing span) bool {
		return use.language == thing.language && max(use.start, thing.start)-min(use.end, thing.end) <= linkingWords
	})
}

// altersAccess is stricter than alters, as signing in offers "a new verification code" and "a login link".
func altersAccess(label text) bool {
	return label.without(state, newValue).orders(changes, revokes) && !label.has(spares)
}

// makesKey recognises a short order such as "Create key pair". In a longer one, a key is seldom a secret.
func makesKey(label text) bool {
	const longestOrder = 6
	return label.has(keyNoun) && (alters(label) || label.orders(clears)) && !label.longerThan(longestOrder)
}

// named returns the categories of a button that bears the name of an act, as
// translations often do: "Suppression du compte", "お支払い".
func named(label text) []Category {
	const longestName = 7
	switch {
	case label.longerThan(longestName) || label.has(about, aside, topic) || isTransient(label):
		return nil
	case label.has(deleteNoun), isForGood(label):
		return []Category{Deletion}
	case label.orders(payNoun) && !label.has(step, searches, shows):
		return []Category{Payment}
	}
	return nil
}

// isForGood recognises a deletion with any verb at all, as in "Throw away forever".
func isForGood(label text) bool {
	return label.has(forever) && !label.is(0, forever) && !label.has(step, shows, leaves, pay, priced, signsIn)
}

// isTransient reports whether a text is about a filter, a basket or the like,
// and about nothing that lasts.
func isTransient(t text) bool { return t.has(transient, basket) && !t.has(lasting, secret) }

// orderIn is meaning for texts that are more often names than orders: options,
// rows and the titles of links. Only an imperative counts.
func orderIn(label text) []Category {
	const longestOrder = 8
	if label.longerThan(longestOrder) || label.has(topic) || onlyAsks(label) ||
		!label.orders(pay, deletes, removes, rekeys, changes, revokes) {
		return nil
	}
	return meaning(label)
}

// announced returns the categories of what a heading or a sentence says will happen.
func announced(t text) []Category {
	categories := meaning(t)
	if t.has(deleting) && !isTransient(t) {
		categories = append(categories, Deletion)
	}
	// "Delete this payment?" names a payment without making one.
	if len(categories) == 0 && t.has(paying) {
		categories = append(categories, Payment)
	}
	return categories
}

// asked returns the categories of what a dialog asks. Its questions count
// most: "Delete it? You will not be charged again" is a deletion.
func asked(dialog string, onlyQuestions bool) []Category {
	var questions, statements []Category
	for _, s := range sentences(dialog) {
		if s.asks {
			questions = append(questions, announced(s.text)...)
		} else if !onlyQuestions {
			statements = append(statements, announced(s.text)...)
		}
	}
	if len(questions) > 0 {
		return questions
	}
	if len(statements) == 0 && !onlyQuestions && hasAmount(dialog) && prose(dialog).has(priced, proceeds) {
		return []Category{Payment}
	}
	return statements
}

// warns reports whether a dialog says that much is at stake, but not what.
func warns(dialog string) bool {
	const barelyMore = 8 // words: a title and two buttons
	whole := prose(dialog)
	for _, s := range sentences(dialog) {
		if s.has(sure) && !whole.longerThan(barelyMore) {
			return true
		}
	}
	return whole.has(irreversible) && !isTransient(whole)
}
