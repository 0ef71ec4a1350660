package sensitive

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// ValueKind recognises a whole value that is a secret wherever it stands: a
// card number, an IBAN, or a key in one of the well-known formats.
func ValueKind(value string) Kind {
	value = strings.TrimSpace(value)
	if len(value) < minCardDigits {
		return None
	}
	if isKey(value) {
		return APIKey
	}
	if len(value) > 100 {
		return None
	}
	compact := strings.Map(func(r rune) rune {
		if digit, ok := digitOf(r); ok {
			return rune(digit)
		}
		if isGroupSeparator(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, value)
	switch {
	case isCardNumber(compact) && value[0] != '+':
		return CardNumber
	case isIBAN(compact):
		return IBAN
	}
	return None
}

func hasIBANHead(text string) bool {
	letter := func(c byte) bool { return 'A' <= c && c <= 'Z' }
	return len(text) >= 4 && letter(text[0]) && letter(text[1]) && allDigits(text[2:4])
}

// isIBAN checks the shape and the check digits of ISO 13616.
func isIBAN(text string) bool {
	// Every country's format ends in an account number that is mostly digits.
	if len(text) < 15 || len(text) > 34 || !hasIBANHead(text) {
		return false
	}
	remainder, digits := 0, 0
	for _, c := range []byte(text[4:] + text[:4]) {
		switch {
		case '0' <= c && c <= '9':
			remainder = (remainder*10 + int(c-'0')) % 97
			digits++
		case 'A' <= c && c <= 'Z':
			remainder = (remainder*100 + int(c-'A') + 10) % 97
		default:
			return false
		}
	}
	return remainder == 1 && digits >= len(text)/2
}

func allDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

var keyFormats = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		`[sr]k_(?:live|test)_\w{16,}`, `whsec_\w{24,}`, // Stripe
		`sk-[\w-]*\d[\w-]{20,}`, // many model providers
		`gh[pousr]_\w{30,}`, `github_pat_\w{30,}`, `glpat-[\w.-]{20,}`,
		`xox[abeprs]-[\w-]{20,}`, // Slack
		`A[KS]IA[A-Z0-9]{16}`, `AIza[\w-]{35}`, `npm_\w{36}`, `pypi-[\w-]{50,}`, `hf_[A-Za-z0-9]{30,}`,
		`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, // JSON Web Token
		`otpauth://\S+`, `AGE-SECRET-KEY-1\w+`,
	}, "|") + `)$`)
})

func isKey(value string) bool {
	if strings.HasPrefix(value, "-----BEGIN ") {
		return strings.Contains(clip(value), "PRIVATE KEY")
	}
	return len(value) >= 20 && !strings.Contains(value, " ") && keyFormats().MatchString(value)
}
