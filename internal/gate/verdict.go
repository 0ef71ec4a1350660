package gate

import "slices"

// Verdict is the gate's decision on an action.
type Verdict struct {
	Category Category
	// Also lists the other categories that there is evidence for.
	Also []Category
	// Reasons say why it is locked.
	Reasons []Reason
	// Final is true if it is locked, submits a POST form other than a search,
	// or is worded as sending, publishing or booking.
	Final bool
	// Amounts are the sums of money on and around the control, in the page's words.
	Amounts []string
}

// CoveredBy reports whether a dialog with this verdict only repeats the
// question that the operator approved for the gesture that opened it.
func (v Verdict) CoveredBy(approved Verdict) bool {
	switch {
	case approved.Category == Unlocked:
		return false
	case approved.Category == Payment && len(approved.Amounts) > 0 && slices.ContainsFunc(v.Amounts, approved.lacks):
		return false
	case v.Category == approved.Category, v.Category == Confirmation:
		return true
	}
	// "Delete this API key?" is both a deletion and a change of a secret. Money
	// is never covered by anything else.
	return v.Category != Payment && (slices.Contains(v.Also, approved.Category) || slices.Contains(approved.Also, v.Category))
}

func (v Verdict) lacks(amount string) bool {
	return !slices.ContainsFunc(v.Amounts, func(own string) bool { return figure(own) == figure(amount) })
}

// Reason is a stable name for one piece of evidence, such as "wording".
type Reason string

// The kinds of evidence.
const (
	ByWording     Reason = "wording"
	ByIcon        Reason = "icon"
	ByMarkup      Reason = "markup"
	ByAddress     Reason = "address"
	ByMethod      Reason = "method"
	ByQuestion    Reason = "question"
	ByHeading     Reason = "heading"
	ByChoice      Reason = "choice"
	ByCardFields  Reason = "card_fields"
	ByPayFrame    Reason = "payment_frame"
	ByAmount      Reason = "amount"
	BySecretField Reason = "secret_field"
	ByKey         Reason = "key"
	ByDropTarget  Reason = "drop_target"
	ByDialog      Reason = "dialog"
	ByModel       Reason = "declared"
)

// Reasons lists every Reason, for those who must put each into words.
func Reasons() []Reason {
	return []Reason{
		ByWording, ByIcon, ByMarkup, ByAddress, ByMethod, ByQuestion, ByHeading, ByChoice,
		ByCardFields, ByPayFrame, ByAmount, BySecretField, ByKey, ByDropTarget, ByDialog, ByModel,
	}
}

// finding is one reason to lock an action in one category.
type finding struct {
	category Category
	reason   Reason
}

// evidence holds findings, the most direct first.
type evidence []finding

func (e *evidence) add(reason Reason, categories ...Category) {
	for _, category := range categories {
		*e = append(*e, finding{category, reason})
	}
}

func (e *evidence) addIf(found bool, reason Reason, category Category) {
	if found {
		e.add(reason, category)
	}
}

// namesOtherThan reports whether the findings name what is at stake, and it is something else.
func (e evidence) namesOtherThan(category Category) bool {
	named := slices.Clone(e).verdict().Category
	return named != Unlocked && named != Confirmation && named != category
}

// verdict names the category of the most direct finding, except that a
// payment always comes first and a bare confirmation last.
func (e evidence) verdict() Verdict {
	rank := func(f finding) int {
		switch f.category {
		case Payment:
			return 0
		case Confirmation:
			return 2
		}
		return 1
	}
	slices.SortStableFunc(e, func(a, b finding) int { return rank(a) - rank(b) })

	var v Verdict
	for _, f := range e {
		if v.Category == Unlocked {
			v.Category = f.category
		}
		switch {
		case f.category == v.Category && !slices.Contains(v.Reasons, f.reason):
			v.Reasons = append(v.Reasons, f.reason)
		case f.category != v.Category && f.category != Confirmation && !slices.Contains(v.Also, f.category):
			v.Also = append(v.Also, f.category)
		}
	}
	return v
}
