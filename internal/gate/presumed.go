package gate

// presumed returns the categories of a button whose verb the lists do not know.
func presumed(label text) []Category {
	const longestOrder = 7
	if label.longerThan(longestOrder) {
		return nil
	}
	switch {
	case actsOn(label, secret, anyVerb):
		return []Category{SecretChange}
	case actsOn(label, bin, anyVerb):
		return []Category{Deletion}
	case actsOn(label, money, anyVerb, commits):
		return []Category{Payment}
	}
	return nil
}

// actsOn reports whether a label orders something done to such an object, and nothing says that
// it is harmless. The verbs that change a password or move money are without number, and those
// that leave them alone are few, so it is these that are listed.
func actsOn(label text, object sense, verbs ...sense) bool {
	objects := label.find(object)
	if len(objects) == 0 || label.has(spares) || isTransient(label) ||
		label.blank(objects...).has(aside, about, topic, shows, state, searches, signsIn, signsUp, leaves) {
		return false
	}
	return anyPair(label.find(verbs...), objects, func(v, o span) bool { return o.language == v.language && !o.overlaps(v) })
}
