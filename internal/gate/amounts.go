package gate

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"polder/internal/lexicon"
)

const (
	number = `\d+(?:[.,']\d+| \d{3}\b)*(?:[.,]-)?`
	symbol = `(?:US|CA|AU|NZ|HK|NT|MX|[RACS])?\p{Sc}`
	codes  = `USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|RMB|KRW|INR|BRL|MXN|ARS|COP|CLP|PLN|CZK|SEK|NOK|DKK|HUF|RON|` +
		`RUB|UAH|TRY|ZAR|HKD|SGD|TWD|AED|SAR|ILS|BTC|ETH|USDT`
	unitsBefore = `Rs\.?|Fr\.|kr\.?`
	unitsAfter  = `TL|Ft|(?i:euros?|dollars?|dólares|pounds|reais|pesos|francs|kronor|kr|zł|złotych|kč|korun|lei|` +
		`рублей|рубля|руб|грн|гривень)|р\.|[万萬만]?(?:円|元|원)|:-`
)

var amountPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:` + symbol + `|\b(?:` + codes + `|` + unitsBefore + `)) ?` + number +
		`|` + number + ` ?(?:` + symbol + `|` + codes + `|` + unitsAfter + `)`)
})

// amounts returns the distinct sums of money in the texts, in order.
func amounts(texts ...string) []string {
	const most = 32
	var found []string
	for _, written := range texts {
		written = plain(written)
		for at := 0; len(found) < most; {
			place := amountPattern().FindStringIndex(written[at:])
			if place == nil {
				break
			}
			start, end := at+place[0], at+place[1]
			if sign := signOfNext(written, start, end); sign > 0 {
				at = sign
				continue
			}
			if at = end; endsWord(written, end) && !slices.Contains(found, written[start:end]) {
				found = append(found, written[start:end])
			}
		}
	}
	return found
}

func hasAmount(texts ...string) bool { return len(amounts(texts...)) > 0 }

// signOfNext finds the case of "2 $5.00", where a quantity stands before a
// price, and returns where the price starts.
func signOfNext(written string, start, end int) int {
	last, size := utf8.DecodeLastRuneInString(written[start:end])
	next, _ := utf8.DecodeRuneInString(written[end:])
	if unicode.Is(unicode.Sc, last) && unicode.IsDigit(next) {
		return end - size
	}
	return 0
}

// endsWord tells "5 kr" from "5 krakens".
func endsWord(written string, end int) bool {
	last, _ := utf8.DecodeLastRuneInString(written[:end])
	next, _ := utf8.DecodeRuneInString(written[end:])
	return !unicode.IsLetter(last) || !unicode.IsLetter(next) || isSyllable(string(last))
}

// plain keeps the page's spelling, but for width, spacing and invisible characters.
func plain(written string) string {
	visible := strings.Map(func(r rune) rune {
		if lexicon.IsInvisible(r) {
			return -1
		}
		return r
	}, norm.NFKC.String(written))
	return strings.Join(strings.Fields(visible), " ")
}
