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
	"polder/internal/sensitive"
)

// longestTotal is the most words in a line that names a total.
const longestTotal = 10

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

// typedAmounts returns what the form's fields for a sum hold.
func typedAmounts(form Form) []string {
	var found []string
	for _, field := range form.Fields {
		if takesAmount(field) && strings.ContainsFunc(field.Value, unicode.IsDigit) && sensitive.Classify(field) == sensitive.None {
			found = append(found, plain(field.Value))
		}
	}
	return found
}

// AddTotals completes the amounts of a payment from the wider page, whose text has
// a line for each block. It takes those named as totals, or all if there are no others.
func (v *Verdict) AddTotals(page string) {
	lines := strings.Split(page, "\n")
	var totals []string
	for i, line := range lines {
		if words := prose(line); words.longerThan(longestTotal) || !words.has(total) {
			continue
		}
		if !hasAmount(line) && i+1 < len(lines) {
			line = lines[i+1]
		}
		totals = append(totals, line)
	}
	if len(v.Amounts) == 0 && !hasAmount(totals...) {
		totals = lines
	}
	for _, amount := range amounts(totals...) {
		if !slices.Contains(v.Amounts, amount) {
			v.Amounts = append(v.Amounts, amount)
		}
	}
}

// figure is an amount without its currency, its separators and a fraction of zero.
func figure(amount string) string {
	digits := strings.TrimFunc(amount, func(r rune) bool { return !unicode.IsDigit(r) })
	return strings.TrimSuffix(strings.NewReplacer(",", ".", " ", ".", "'", ".").Replace(digits), ".00")
}

func hasAmount(texts ...string) bool { return len(amounts(texts...)) > 0 }

func replaceAmounts(written, with string) string {
	written = plain(written)
	sums := amounts(written)
	slices.SortFunc(sums, func(a, b string) int { return len(b) - len(a) }) // "$5" is the start of "$50"
	for _, amount := range sums {
		written = strings.ReplaceAll(written, amount, with)
	}
	return written
}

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
