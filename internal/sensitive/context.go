package sensitive

import (
	"strings"

	"polder/internal/lexicon"
)

// This file decides on the fields whose own words name no secret outright.

const (
	minCodeBoxes = 4
	// maxCodeBoxes leaves grids such as crosswords alone.
	maxCodeBoxes = 12
	maxSiblings  = 60
	maxHints     = 20

	anyCard = saysCard | saysCardNumber | saysCardExpiry | saysSecurityCode
)

func (c clues) around() lexicon.Sections { return readProse(c.Beside) | readProse(c.Group) }

func (c clues) siblings() lexicon.Sections {
	var said lexicon.Sections
	for _, sibling := range c.Siblings[:min(len(c.Siblings), maxSiblings)] {
		said |= vocabulary().Scan(clip(sibling))
	}
	return said
}

func (c clues) nearCard() bool {
	return (c.own() | c.around()).Has(anyCard) || c.siblings().Has(anyCard&^saysCard)
}

func (c clues) numeric() bool {
	return c.InputMode == "numeric" || c.InputMode == "decimal" || c.InputMode == "tel" || c.Type == "tel" || c.Type == "number"
}

func (c clues) isCodeBox() bool {
	return c.Boxes >= minCodeBoxes && !c.own().Has(saysAddress|saysOrdinary) &&
		(c.Boxes <= maxCodeBoxes || c.around().Has(anySecret))
}

// checkCodeKind tells apart the three things called a security or verification code.
func (c clues) checkCodeKind() Kind {
	switch {
	case c.own().Has(saysSecurityCode):
		return SecurityCode
	case c.own().Has(saysOneTimeCode):
		return OneTimeCode
	case c.Boxes < minCodeBoxes && c.MaxLength != 6 && c.nearCard():
		return SecurityCode
	case strings.Contains(strings.ToLower(c.Name+c.ID), "captcha"):
		return None
	}
	return OneTimeCode
}

// surroundedKind reads the field's other attributes, and the text that stands in for a missing label.
func (c clues) surroundedKind() Kind {
	for _, hint := range c.Hints[:min(len(c.Hints), maxHints)] {
		if said := readIdentifier(hint); clearlySecret(said) && (c.Label == "" || !said.Has(abbreviation)) {
			return c.namedKind(said)
		}
	}
	if c.Label != "" && !c.label.Has(anyVague) && len(c.Label) > 2 {
		return None
	}
	// A page's heading says less of a field than its placeholder does.
	if c.Beside == c.Group && hasLetters(c.Placeholder) && !c.placeholder.Has(anyVague) && readProse(c.Group).Has(saysPassword) {
		return None
	}
	beside := readProse(c.Beside)
	// "Enter the code sent to your phone" is about the code.
	if clearlySecret(beside) || beside.Has(saysOneTimeCode|saysCheckCode) && !beside.Has(saysOrdinary|saysAddress) {
		return c.namedKind(beside)
	}
	if group := readProse(c.Group); clearlySecret(group) && !beside.Has(anyOrdinary) && !hasLetters(c.Beside+c.Placeholder) {
		return c.namedKind(group)
	}
	return None
}

// vagueKind reads words such as "number", "code" and "month" by what is near them.
func (c clues) vagueKind() Kind {
	said := c.own()
	if beside := readProse(c.Beside); c.Label == "" && !said.Has(anyVague&^saysCard) && !beside.Has(saysAddress|saysOrdinary) {
		said |= beside
	}
	switch {
	case !said.Has(anyVague|anyOrdinary) && c.suitsSecurityCode(said) && c.nearCard():
		return SecurityCode
	case said.Has(saysExpiry | saysPeriod):
		if (c.nearCard() || c.siblings().Has(saysCard) && c.siblings().Has(saysCheckCode)) && (said.Has(saysExpiry) || !c.around().Has(saysOrdinary) || c.around().Has(saysExpiry)) {
			return CardExpiry
		}
	case said.Has(saysCode):
		return c.bareCodeKind(said)
	case said.Has(saysCard):
		if said.Has(saysNumber) || c.MaxLength == 4 || c.MaxLength >= 16 && c.MaxLength <= 23 ||
			c.siblings().Has(saysSecurityCode|saysCheckCode|saysExpiry) && (c.numeric() || !c.siblings().Has(saysCardNumber)) {
			return CardNumber
		}
	case said.Has(saysNumber) && c.siblings().Has(saysBank) && !said.Has(saysBank):
		return IBAN
	case said.Has(saysNumber):
		// "Number" is also part of an address, and of a telephone.
		if around, siblings := c.around(), c.siblings(); !around.Has(saysAddress|saysContact) && !siblings.Has(saysCardNumber) &&
			(around.Has(anyCard) || siblings.Has(saysSecurityCode)) {
			return CardNumber
		}
	}
	return None
}

func (c clues) bareCodeKind(said lexicon.Sections) Kind {
	around := c.around()
	switch {
	case said.Has(saysCard) || (c.MaxLength == 3 || c.MaxLength == 4) && !said.Has(saysContact) && c.nearCard():
		return SecurityCode
	case around.Has(saysRecoveryCode | saysAPIKey | saysOneTimeCode):
		return c.namedKind(around)
	case (said | around).Has(saysVerification | saysCheckCode):
		return OneTimeCode
	case said.Has(saysToken) && c.ReadOnly:
		return APIKey
	case around.Has(saysOrdinary | saysAddress):
		return None
	case c.siblings().Has(saysCardNumber) && !said.Has(saysContact):
		return SecurityCode
	case c.numeric() && c.MaxLength >= 4 && c.MaxLength <= 8, len(c.Siblings) == 0:
		return OneTimeCode
	}
	return None
}

func hasLetters(text string) bool { return strings.Trim(lexicon.Words(text), "0123456789x ") != "" }

// fillers stand for digits in a placeholder.
const fillers = "0123456789xX*•●·_#"

// suitsSecurityCode goes by the shape of a field whose words are not known.
func (c clues) suitsSecurityCode(said lexicon.Sections) bool {
	pictured := len([]rune(c.Placeholder)) == 3 && strings.Trim(c.Placeholder, fillers) == ""
	return said.Has(saysVerification) || (pictured || c.MaxLength == 3 || c.MaxLength == 4) && !readProse(c.Beside).Has(anyOrdinary)
}

// readExample recognises a placeholder that pictures a card number or an IBAN.
func readExample(placeholder string) lexicon.Sections {
	groups := strings.FieldsFunc(clip(placeholder), func(r rune) bool { return r == ' ' || r == '-' || r == '\u00a0' })
	if len(groups) < 4 || len([]rune(groups[0])) != 4 || len([]rune(groups[1])) != 4 || len([]rune(groups[3])) != 4 {
		return 0
	}
	switch {
	case len(groups) == 4 && strings.Trim(strings.Join(groups, ""), fillers) == "":
		return saysCardNumber
	case hasIBANHead(groups[0]) && strings.Trim(groups[3], fillers) == "":
		return saysIBAN
	}
	return 0
}
