package sensitive

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"polder/internal/lexicon"
)

// This file decides on the fields whose own words name no secret outright.

const (
	minCodeBoxes = 4
	// maxCodeBoxes leaves grids such as crosswords alone.
	maxCodeBoxes = 12
	maxSiblings  = 60
	maxHints     = 20
	// maxLabelWords tells what could be a label from a paragraph.
	maxLabelWords = 20

	indianPostcodeLength = 6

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

// hasSibling reads each neighbour as prose, so that "email address" is no address.
func (c clues) hasSibling(that lexicon.Sections) bool {
	return slices.ContainsFunc(c.Siblings[:min(len(c.Siblings), maxSiblings)], func(sibling string) bool { return readProse(sibling).Has(that) })
}

func (c clues) nearCard() bool {
	return (c.own() | c.around()).Has(anyCard) || c.siblings().Has(anyCard&^saysCard)
}

func (c clues) isInAddress() bool {
	if c.Type == "password" || c.MaxLength == 4 || c.label.Has(saysCard|saysQualifier|saysVerification) {
		return false
	}
	// India has no IBAN.
	return ((c.own() | c.around()).Has(saysAddress) || c.hasSibling(saysAddress)) && !c.hasSibling(saysIBAN)
}

func (c clues) isCodeBox() bool {
	if c.Boxes < minCodeBoxes || c.own().Has(saysAddress|saysOrdinary) && !c.own().Has(saysCode) {
		return false
	}
	beside := readLabel(c.Beside) | c.label
	if beside.Has(saysAddress|saysOrdinary) && !beside.Has(anySecret|saysVerification) && wordCount(c.Beside) <= maxNameWords {
		return false
	}
	return c.Boxes <= maxCodeBoxes || c.around().Has(anySecret)
}

// checkCodeKind tells apart the things called a security, verification or confirmation code.
func (c clues) checkCodeKind() Kind {
	switch {
	case c.own().Has(saysSecurityCode):
		return SecurityCode
	case c.own().Has(saysOneTimeCode):
		return OneTimeCode
	case c.Boxes < minCodeBoxes && c.MaxLength != 6 && c.nearCard():
		return SecurityCode
	case c.isCaptcha():
		return None
	case readProse(c.Group).Has(saysBooking) && !c.around().Has(saysVerification) && !c.label.Has(saysVerification) && c.hasSibling(saysOrdinary):
		return None
	}
	return OneTimeCode
}

// isCaptcha needs silence about any message, as some sites call every code a captcha.
func (c clues) isCaptcha() bool {
	if (c.label | c.placeholder | readProse(c.Beside) | c.notes()).Has(saysContact|saysOneTimeCode) || c.Boxes > 0 {
		return false
	}
	picture := strings.ToLower(c.Picture)
	if strings.Contains(strings.ToLower(c.Name+c.ID+strings.Join(c.Hints, " "))+picture, "aptcha") {
		return true
	}
	// An icon is a file, where a captcha comes from a program.
	isFile := slices.Contains([]string{".png", ".svg", ".gif", ".jpg", ".webp"}, path.Ext(picture))
	return !isFile && !strings.Contains(picture, "qr") && !c.around().Has(saysOneTimeCode) && readIdentifier(c.Picture).Has(saysCheckCode|saysCode|saysVerification)
}

func (c clues) notes() lexicon.Sections {
	var said lexicon.Sections
	for _, note := range c.Notes[:min(len(c.Notes), maxHints)] {
		said |= readProse(note)
	}
	return said
}

// isUnnamed reports whether the label leaves open what the field is for, as "Code" and "Word 3" do.
func (c clues) isUnnamed() bool {
	return len(c.Label) <= 2 || c.label.Has(anyVague) || c.Parts > 0 || isNumbered(c.Label) || c.isStandIn()
}

func (c clues) isStandIn() bool {
	return (c.label | c.placeholder).Has(saysStandIn|saysRepeat) && wordCount(cmp.Or(c.Label, c.Placeholder)) == 1
}

func isNumbered(text string) bool {
	return strings.ContainsAny(text, "123456789") && wordCount(text) <= 2
}

// surroundedKind reads the field's other attributes, and the text that stands in for a missing label.
func (c clues) surroundedKind() Kind {
	for _, hint := range c.Hints[:min(len(c.Hints), maxHints)] {
		if said := readIdentifier(hint); clearlySecret(said) && (c.Label == "" || !said.Has(abbreviation)) {
			return c.namedKind(said)
		}
	}
	if !c.isUnnamed() {
		return None
	}
	if said := readIdentifier(c.Picture); c.Label+c.Beside == "" && !hasLetters(c.Placeholder) && clearlySecret(said) {
		return c.namedKind(said)
	}
	group := readProse(c.Group)
	// A page's heading says less of a field than its placeholder does.
	if c.Beside == c.Group && hasLetters(c.Placeholder) && !c.placeholder.Has(anyVague|saysStandIn|saysRepeat) && !c.ReadOnly && group.Has(saysPassword|saysAPIKey) && !isExample(c.Placeholder) {
		return None
	}
	beside := readLabel(c.Beside)
	if beside.Has(anySecret) && wordCount(c.Beside) > maxLabelWords {
		beside &^= saysPassword | saysCardNumber | saysIBAN
	}
	// "Enter the code sent to your phone" is about the code, and "IBAN of the holder" about the IBAN.
	if beside.Has(anySecret&^saysPassword) && !beside.Has(saysAddress) && (!beside.Has(anyOrdinary) || c.Label == "" || c.label.Has(saysCode)) || clearlySecret(beside) {
		return c.namedKind(beside)
	}
	if beside.Has(anyOrdinary) {
		return None
	}
	for _, note := range c.Notes[:min(len(c.Notes), maxHints)] {
		if said := readLabel(note); clearlySecret(said) && (wordCount(note) <= 4 || said.Has(saysSecurityCode|saysOneTimeCode)) && !said.Has(saysDelivery) {
			return c.namedKind(said)
		}
	}
	if c.isStandIn() && (group.Has(anySecret) || group.Has(saysKey) && group.Has(saysQualifier)) && !group.Has(anyOrdinary) {
		return cmp.Or(c.namedKind(group), APIKey)
	}
	near := c.Beside + " " + c.Placeholder
	if clearlySecret(group) && (!hasLetters(near) || isNumbered(near) || isNumbered(c.Label) || c.ReadOnly && group.Has(saysAPIKey|saysRecoveryCode) && (c.isAlone() || looksLikeKey(c.Value))) {
		return c.namedKind(group)
	}
	return None
}

func (c clues) isAlone() bool { return len(c.Siblings) < max(1, c.Parts, c.Boxes) }

// repeatedKind is that of the field before one that is only called "Again".
func (c clues) repeatedKind() Kind {
	if c.Position < 1 || c.Position > len(c.Siblings) || !readProse(c.wording()).Has(saysRepeat) || wordCount(c.wording()) > 4 {
		return None
	}
	if said := readIdentifier(c.Siblings[c.Position-1]); clearlySecret(said) {
		return c.namedKind(said)
	}
	return None
}

// asksCharacter recognises "3rd character", with which banks ask for part of a secret.
func (c clues) asksCharacter() bool {
	single := c.MaxLength == 1 || c.Tag == "select" && utf8.RuneCountInString(c.Value) == 1
	return single && readProse(c.wording()).Has(saysCharacter) && strings.ContainsAny(c.wording(), "123456789")
}
