package sensitive

import (
	"cmp"
	"slices"
	"strings"

	"polder/internal/lexicon"
)

// Classify says what kind of secret a field holds or asks for. It sees one
// moment: the caller remembers that a field was once sensitive.
func Classify(f Field) Kind {
	switch f.Type {
	case "checkbox", "radio", "button", "submit", "reset", "image", "file", "range", "color":
		return None
	}
	declared, declaredOrdinary := readAutocomplete(f.Autocomplete)
	if declared != None && declared != Password {
		return declared
	}
	c := newClues(&f)
	switch {
	case f.Type == "password" || f.WasPassword || f.Twin || f.Dotted:
		return c.concealedKind(declared)
	case f.Tag == "select":
		if !declaredOrdinary && c.wordedKind() == CardExpiry {
			return CardExpiry
		}
		return None
	}
	var worded Kind
	if f.Type != "email" && f.Type != "url" && f.Type != "search" {
		c.declaredOrdinary = declaredOrdinary
		worded = c.wordedKind()
	}
	// Sites put new-password on any field to keep autofill away from it.
	if c.own().Has(anyOrdinary|anyVague) || f.Type == "email" || f.Type == "search" ||
		hasLetters(f.Label+f.Placeholder+f.Beside) && strings.Contains(f.Autocomplete, "new-") {
		declared = None
	}
	return cmp.Or(worded, ValueKind(f.Value), ValueKind(f.Run), declared)
}

// readAutocomplete returns the kind that the attribute declares, or whether it
// declares something that is no secret.
func readAutocomplete(attribute string) (kind Kind, ordinary bool) {
	for token := range strings.FieldsSeq(strings.ToLower(attribute)) {
		switch token {
		case "current-password", "new-password":
			return Password, false
		case "one-time-code":
			return OneTimeCode, false
		case "cc-number":
			return CardNumber, false
		case "cc-csc":
			return SecurityCode, false
		case "cc-exp", "cc-exp-month", "cc-exp-year":
			return CardExpiry, false
		}
		family, _, _ := strings.Cut(token, "-")
		ordinary = ordinary || strings.HasSuffix(token, "name") || token == "cc-type" ||
			slices.Contains([]string{"email", "tel", "address", "street", "postal", "country", "bday", "organization"}, family)
	}
	return None, ordinary
}

// clues is what the texts of one field say.
type clues struct {
	*Field
	label, placeholder, name, id lexicon.Sections
	declaredOrdinary             bool
}

func newClues(f *Field) clues {
	return clues{
		Field: f,
		label: readLabel(f.Label), placeholder: readProse(f.Placeholder) | readExample(f.Placeholder),
		name: readIdentifier(f.Name), id: readIdentifier(f.ID),
	}
}

func (c clues) own() lexicon.Sections { return c.label | c.placeholder | c.name | c.id }

// concealedKind names the secret in a field that hides its characters.
func (c clues) concealedKind(declared Kind) Kind {
	shown := c.label | c.placeholder
	if declared == Password && !shown.Has(anySecret) || shown.Has(saysPassword) && !shown.Has(saysOneTimeCode) {
		return Password
	}
	return cmp.Or(c.wordedKind(), Password)
}

// wordedKind weighs the texts from the most to the least reliable: what a person
// reads on the field, what the programmer called it, then what is around it.
func (c clues) wordedKind() Kind {
	sources := []lexicon.Sections{c.label, c.placeholder, c.name, c.id}
	if c.declaredOrdinary {
		sources = sources[:2]
	}
	for _, said := range sources {
		if clearlySecret(said) {
			return c.namedKind(said)
		}
	}
	switch {
	case c.declaredOrdinary:
		return None
	case c.isCodeBox():
		return cmp.Or(c.namedKind(readProse(c.Beside)|readProse(c.Group)), OneTimeCode)
	case c.Tag == "textarea" || c.Tag == "editor":
		// Free text often mentions a secret, if only to ask that it be left out.
		if said := readProse(c.Beside); c.own() == 0 && c.Label == "" && clearlySecret(said) {
			return c.namedKind(said & (saysAPIKey | saysRecoveryCode))
		}
		return None
	case c.own().Has(anySecret) && !slices.ContainsFunc(sources, clearlyOrdinary):
		return c.namedKind(c.own())
	case c.own().Has(saysAddress | saysOrdinary):
		return None
	case c.own().Has(saysContact) && !c.own().Has(saysCode):
		return None
	}
	return cmp.Or(c.surroundedKind(), c.vagueKind())
}

// namedKind picks among the secrets that a text names, the most particular first.
func (c clues) namedKind(said lexicon.Sections) Kind {
	switch {
	case said.Has(saysRecoveryCode) && !said.Has(saysOneTimeCode):
		return RecoveryCode
	case said.Has(saysSecurityCode):
		return SecurityCode
	case said.Has(saysOneTimeCode):
		return OneTimeCode
	case said.Has(saysCheckCode):
		return c.checkCodeKind()
	case said.Has(saysPassword):
		return Password
	case said.Has(saysPIN):
		return PIN
	case said.Has(saysPINOrPostcode):
		if c.Type != "password" && (c.own() | c.around() | c.siblings()).Has(saysAddress) {
			return None
		}
		return PIN
	case said.Has(saysCardExpiry), said.Has(saysCardNumber) && c.own().Has(saysExpiry|saysPeriod):
		return CardExpiry
	case said.Has(saysCardNumber) && c.own().Has(saysCode|saysCheckCode|saysSecurityCode):
		return SecurityCode
	case said.Has(saysCardNumber):
		return CardNumber
	case said.Has(saysIBAN):
		return IBAN
	case said.Has(saysAPIKey):
		return APIKey
	}
	return None
}
