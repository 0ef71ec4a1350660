package wording

import (
	"polder/internal/confirm"
	"polder/internal/gate"
)

// language holds every word of a prompt.
type language struct {
	colon, openQuote, closeQuote string

	// titles follow "Polder: ". Those of the limits take the count.
	titles map[confirm.Kind]string
	// categories replace the title of a locked action.
	categories   map[gate.Category]string
	explanations map[confirm.Kind]string
	// gestures are by tool. The key's name follows that of press_key.
	gestures map[string]string
	reasons  map[gate.Reason]string
	again    string

	site, session, action, why                 string
	label, message, choice, onto, amounts, row string
	context, sendsTo                           string
	pageWords, modelWords                      string
	pageSays, pageRow, pageContext, modelSays  string
	refuse, close, allow, forNow, always       string
	giveUp, handBack                           string
}

var languages = map[string]func() *language{"en": english, "fr": french, "de": german, "es": spanish}

func pick(codes []string) *language {
	for _, code := range codes {
		if words, ok := languages[code]; ok {
			return words()
		}
	}
	return english()
}
