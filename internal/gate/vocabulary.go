package gate

import (
	"embed"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"polder/internal/lexicon"
)

// A sense is what the entries of a section of the word files mean.
type sense string

// The sections of each language's file.
const (
	pay          sense = "pay"          // pays by itself
	commits      sense = "commit"       // with a purchase: pays
	purchase     sense = "purchase"     // names an order or a movement of money
	money        sense = "money"        // a purchase that is paid by any verb that does not spare it
	payNoun      sense = "pay-noun"     // pays on a button, and is a title elsewhere
	priced       sense = "priced"       // pays if there is a price
	spends       sense = "spend"        // pays if the label itself has a price
	means        sense = "means"        // stands for a price: what is paid with
	paying       sense = "paying"       // announces a payment
	amountLabel  sense = "amount"       // labels a field for a sum
	total        sense = "total"        // labels the sum that will be paid
	deletes      sense = "delete"       // destroys
	removes      sense = "remove"       // destroys, or only takes off a list
	clears       sense = "clear"        // with something stored: destroys
	stored       sense = "stored"       // is lost when it is cleared
	deleteNoun   sense = "delete-noun"  // destroys on a button, and is a title elsewhere
	deleting     sense = "deleting"     // announces a deletion
	forever      sense = "forever"      // makes a short label a deletion, whatever its verb
	irreversible sense = "irreversible" // warns that there is no way back
	bin          sense = "bin"          // where deleted things go
	basket       sense = "basket"       // a shop's basket
	transient    sense = "transient"    // costs nothing to lose
	lasting      sense = "lasting"      // outweighs transient and basket
	secret       sense = "secret"       // names a secret
	keyNoun      sense = "key"          // names a secret if it is made or revoked
	access       sense = "access"       // with a carrier: names a secret
	carrier      sense = "carrier"      // is a secret if it serves for access
	changes      sense = "change"       // with a secret: changes it, given a new value
	revokes      sense = "revoke"       // with a secret: changes it at once
	rekeys       sense = "rekey"        // changes a secret by itself
	newValue     sense = "new"          // labels a field for a new password
	oldValue     sense = "current"      // labels a field for the present one
	shows        sense = "show"         // makes "new" a description, not an order
	state        sense = "state"        // says what was done to a secret, and orders nothing
	anyVerb      sense = "verb"         // has the shape of an order, whatever it means
	spares       sense = "spare"        // leaves money, a secret or a bin as it is
	proceeds     sense = "proceed"      // agrees without saying to what
	aside        sense = "aside"        // never commits the form or dialog that it is in
	step         sense = "step"         // is harmless beside a price or a question
	searches     sense = "search"       // starts a search
	signsIn      sense = "sign-in"      // opens a session
	signsUp      sense = "sign-up"      // opens an account
	person       sense = "person"       // labels a field for a name or a date of birth
	leaves       sense = "leave"        // is often sent as DELETE, and harmless
	sends        sense = "send"         // is final without being locked
	topic        sense = "topic"        // makes a link a title, not an order
	explains     sense = "explain"      // asks what a thing is, and does nothing
	joins        sense = "and"          // joins two clauses
	about        sense = "about"        // makes a noun a subject, not an act
	sure         sense = "sure"         // a whole question that says nothing
	except       sense = "except"       // is blanked out before any other match
)

// The sections of code.txt.
const (
	codeDelete   sense = "code-delete"
	codePay      sense = "code-pay"
	codePaying   sense = "code-paying"
	codeSecret   sense = "code-secret"
	codeBin      sense = "code-bin"
	codeWallet   sense = "code-wallet"
	codeFrame    sense = "code-frame"
	codeBasket   sense = "code-basket"
	codeAside    sense = "code-aside"
	codeReading  sense = "code-reading"
	codeManual   sense = "code-manual"
	codeRange    sense = "code-range"
	codeVerbKey  sense = "code-verb-key"
	codeSignIn   sense = "code-sign-in"
	codeSignUp   sense = "code-sign-up"
	codeEditing  sense = "code-editing"
	codePerson   sense = "code-person"
	codeCardPart sense = "code-card-part"
	notice       sense = "notice"
)

var languageSenses = []sense{
	pay, priced, paying, amountLabel, total, deletes, removes, deleting, irreversible, bin, basket, transient,
	lasting, secret, keyNoun, changes, revokes, rekeys, newValue, oldValue, proceeds, aside, step, searches,
	signsIn, signsUp, leaves, sends, topic, sure, except, commits, purchase, payNoun, clears, stored, deleteNoun,
	shows, state, person, about, explains, joins, means, forever, money, spends, access, carrier, anyVerb, spares,
}

var codeSenses = []sense{
	codeDelete, codePay, codePaying, codeSecret, codeBin, codeWallet, codeFrame, codeBasket,
	codeAside, codeReading, codeManual, codeRange, codeVerbKey, codeSignIn, codeSignUp, codeEditing,
	codePerson, codeCardPart, notice,
}

//go:embed words/*.txt
var wordFiles embed.FS

// vocabulary holds all languages at once: pages mix them, and mislabel them.
var vocabulary = sync.OnceValue(func() map[sense]phrasebook {
	phrases, err := loadWords(wordFiles, "words/*.txt")
	if err != nil {
		panic(err) // the files are embedded, so any test finds the mistake first
	}
	books := make(map[sense]phrasebook, len(phrases))
	for s, entries := range phrases {
		books[s] = newPhrasebook(entries)
	}
	return books
})

func loadWords(files fs.FS, pattern string) (map[sense][]phrase, error) {
	names, err := fs.Glob(files, pattern)
	if err != nil {
		return nil, err
	}
	phrases := map[sense][]phrase{}
	for _, name := range names {
		language := strings.TrimSuffix(path.Base(name), ".txt")
		err := lexicon.ReadLists(files, name, slices.Concat(languageSenses, codeSenses), func(section sense, entry string) error {
			parsed, err := parsePhrase(entry)
			if section == except && strings.Contains(entry, "~") {
				// "cancel ~ delete" would hide "Cancel and delete".
				return errors.New("an exception cannot have a gap: write out the words between")
			}
			parsed.language = language
			phrases[section] = append(phrases[section], parsed)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return phrases, nil
}
