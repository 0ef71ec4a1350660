package sensitive

import (
	"embed"
	"strings"
	"sync"

	"polder/internal/lexicon"
)

//go:embed words/*.txt
var wordLists embed.FS

// The sections of the word lists, in the order of their names below.
const (
	// Terms that name a kind of secret outright.
	saysPassword lexicon.Sections = 1 << iota
	saysCardNumber
	saysCardExpiry
	saysSecurityCode
	saysIBAN
	saysOneTimeCode
	saysPIN
	saysRecoveryCode
	saysAPIKey
	// saysCheckCode is a card's code beside a card, and a one-time code elsewhere.
	saysCheckCode
	// saysPINOrPostcode is "PIN code", which in India is part of an address.
	saysPINOrPostcode

	// abbreviation marks terms that count in an identifier but not in a sentence.
	abbreviation

	// Terms that mean a secret only in some surroundings.
	saysCard
	saysNumber
	saysCode
	saysExpiry
	saysPeriod
	saysVerification
	saysToken
	// saysBank names a bank, beside which a bare number is an account's.
	saysBank

	// Terms for what is no secret. They also cancel the shorter terms within them.
	saysContact
	saysAddress
	saysOrdinary

	// saysParameter is secret as the name of an address's parameter.
	saysParameter

	anySecret   = abbreviation - 1
	anyVague    = saysCard | saysNumber | saysCode | saysExpiry | saysPeriod
	anyOrdinary = saysContact | saysAddress | saysOrdinary
)

var vocabulary = sync.OnceValue(func() *lexicon.Lexicon {
	return lexicon.MustLoad(wordLists, "words/*.txt",
		"password", "card_number", "card_expiry", "security_code", "iban", "one_time_code", "pin",
		"recovery_code", "api_key", "check_code", "pin_or_postcode", "abbreviation",
		"card", "number", "code", "expiry", "period", "verification", "token", "bank",
		"contact", "address", "ordinary", "parameter")
})

// maxTextBytes is how much of one label or attribute is read.
const maxTextBytes = 400

func clip(text string) string { return text[:min(len(text), maxTextBytes)] }

// readProse returns what a text for people says.
func readProse(text string) lexicon.Sections {
	var said lexicon.Sections
	alone := !strings.Contains(strings.Trim(text, " :*"), " ")
	for term := range vocabulary().Terms(clip(text)) {
		if alone || !term.Has(abbreviation) {
			said |= term
		}
	}
	return said
}

// readLabel lets an aside say nothing against an ordinary label, as in
// "Mobile (we will text you a code)".
func readLabel(label string) lexicon.Sections {
	if head, _, hasAside := strings.Cut(label, "("); hasAside {
		if said := readProse(head); clearlyOrdinary(said) && !said.Has(anyVague) {
			return said
		}
	}
	return readProse(label)
}

// readIdentifier returns what a name or id says. Identifiers go from the
// general to the particular, so the last term decides between secret and
// ordinary: password_reset[email] is an address, and email_password is not.
func readIdentifier(identifier string) lexicon.Sections {
	var said lexicon.Sections
	for term := range vocabulary().Terms(clip(identifier)) {
		switch {
		case term.Has(anySecret):
			said &^= anyOrdinary
		case term.Has(anyOrdinary):
			said &^= anySecret
		}
		said |= term
	}
	return said
}

func clearlySecret(said lexicon.Sections) bool { return said.Has(anySecret) && !said.Has(anyOrdinary) }

func clearlyOrdinary(said lexicon.Sections) bool {
	return said.Has(anyOrdinary) && !said.Has(anySecret)
}
