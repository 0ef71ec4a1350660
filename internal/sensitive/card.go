package sensitive

import (
	"unicode"
	"unicode/utf8"

	"polder/internal/lexicon"
)

const (
	minCardDigits = 13
	maxCardDigits = 19
)

// issuers gives the lengths in use for each range of first digits. The prefix
// and length keep order numbers readable: one in ten passes Luhn by chance.
var issuers = []struct {
	from, to string
	lengths  uint32
}{
	{"4", "4", 1<<13 | 1<<16 | 1<<19},           // Visa
	{"51", "55", 1 << 16},                       // Mastercard
	{"2221", "2720", 1 << 16},                   // Mastercard
	{"34", "34", 1 << 15},                       // American Express
	{"37", "37", 1 << 15},                       // American Express
	{"300", "305", 1<<14 | 1<<16},               // Diners Club
	{"36", "36", 1<<14 | 1<<16},                 // Diners Club
	{"38", "39", 1<<14 | 1<<16},                 // Diners Club
	{"3528", "3589", 1<<16 | 1<<19},             // JCB
	{"2200", "2205", 1<<16 | 1<<19},             // Mir, Borica
	{"50", "50", 1<<16 | 1<<18 | 1<<19},         // Maestro, Dankort, Elo, Verve
	{"56", "58", 1<<16 | 1<<18 | 1<<19},         // Maestro
	{"60", "67", 1<<16 | 1<<17 | 1<<18 | 1<<19}, // Discover, UnionPay, RuPay, Maestro
	{"81", "82", 1 << 16},                       // RuPay, UnionPay
	{"8600", "8600", 1 << 16},                   // UzCard
	{"9792", "9792", 1 << 16},                   // Troy
}

func isCardNumber(digits string) bool {
	if len(digits) < minCardDigits || len(digits) > maxCardDigits || !allDigits(digits) || !passesLuhn(digits) {
		return false
	}
	for _, issuer := range issuers {
		if head := digits[:len(issuer.from)]; issuer.from <= head && head <= issuer.to && issuer.lengths&(1<<len(digits)) != 0 {
			return !isBarcode(digits)
		}
	}
	return false
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}

// isBarcode recognises EAN-13, which shops print far more often than the
// thirteen-digit cards that are no longer issued.
func isBarcode(digits string) bool {
	sum := 0
	for i := range len(digits) {
		sum += int(digits[i]-'0') * (1 + i%2*2)
	}
	return len(digits) == 13 && sum%10 == 0
}

// digitOf returns the ASCII form of an ordinary or full-width digit.
func digitOf(r rune) (byte, bool) {
	if '０' <= r && r <= '９' {
		r -= '０' - '0'
	}
	return byte(r), '0' <= r && r <= '9'
}

func isGroupSeparator(r rune) bool {
	return r == '+' || r == '.' || unicode.IsSpace(r) || unicode.Is(unicode.Pd, r) || lexicon.IsInvisible(r)
}

// cardSpans finds the card numbers in text, read through so many layers of URL encoding.
func cardSpans(text string, layers int) []Span {
	var spans []Span
	// The digits after a decimal point are no number of their own.
	var previous, beforePrevious rune
	for i := 0; i < len(text); {
		r, next := runeAt(text, i, layers)
		if _, digit := digitOf(r); digit {
			_, inNumber := digitOf(previous)
			_, afterNumber := digitOf(beforePrevious)
			if !inNumber && (previous != '.' || !afterNumber) {
				if end := cardEnd(text, i, layers); end > 0 {
					spans = append(spans, Span{i, end})
				}
			}
		}
		beforePrevious, previous, i = previous, r, next
	}
	return spans
}

// cardEnd returns where the longest card number that starts at i ends, or zero.
// A number is in one piece, or in groups as cards print them.
func cardEnd(text string, i, layers int) int {
	const maxSeparators = 3
	var digits [maxCardDigits]byte
	count, inGroup, separators, end := 0, 0, 0, 0
	for {
		r, next := utf8.RuneError, i
		if i < len(text) {
			r, next = runeAt(text, i, layers)
		}
		if digit, ok := digitOf(r); ok {
			if count == maxCardDigits {
				return end
			}
			digits[count] = digit
			count, inGroup, separators = count+1, inGroup+1, 0
		} else if !lexicon.IsInvisible(r) {
			if inGroup > 0 && count >= minCardDigits && isCardNumber(string(digits[:count])) {
				end = i
			}
			if separators++; !isGroupSeparator(r) || separators > maxSeparators || inGroup > 0 && inGroup < 4 {
				return end
			}
			inGroup = 0
		}
		i = next
	}
}
