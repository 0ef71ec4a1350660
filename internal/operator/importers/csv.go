package importers

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

func parseCSV(file, text string) ([]Entry, error) {
	h, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for r := range rows(text, h.separator) {
		switch {
		case r.unclosed:
			return nil, fmt.Errorf("a quote in the row that starts on line %d is never closed, so the file may be cut short", r.line)
		case r.line <= h.line || isBlank(r.cells) || h.repeatedBy(r):
		case len(entries) == maxEntries:
			return nil, errTooMany
		default:
			entry := h.entry(r)
			entry.File, entry.Line = file, r.line
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func (h header) entry(r row) Entry {
	// In either case the cells may have slipped, and a password would be stored cut.
	if r.misquoted {
		return Entry{Problem: "text follows a closing quote"}
	}
	if len(r.cells) > len(h.cells) && !isBlank(r.cells[len(h.cells):]) {
		return Entry{Problem: "it has more cells than the header; a value with a separator in it needs quotes"}
	}
	if kind := h.kind(r); kind != "" {
		return Entry{Skip: kind}
	}
	var e Entry
	e.Credential.Username = strings.TrimSpace(e.legible(h.value(r, usernameColumn)))
	e.Credential.Password = e.legible(h.value(r, passwordColumn))
	e.Credential.TOTP = strings.TrimSpace(h.value(r, totpColumn))
	addresses := h.addresses(r)
	if len(e.Credential.Keys()) == 0 && len(addresses) == 0 {
		if h.value(r, noteColumn) != "" {
			return Entry{Skip: Note}
		}
		return Entry{Skip: Other}
	}
	e.bind(addresses)
	return e
}

func (h header) addresses(r row) []string {
	var addresses []string
	for _, c := range []column{addressColumn, addressListColumn} {
		for _, cell := range h.values(r, c) {
			if c == addressListColumn || h.has(vaultColumn) {
				addresses = append(addresses, splitAddresses(cell)...)
			} else {
				addresses = slices.AppendSeq(addresses, strings.Lines(cell))
			}
		}
	}
	return slices.DeleteFunc(addresses, func(address string) bool { return strings.TrimSpace(address) == "" })
}

// kind says what a row is, if it is no login.
func (h header) kind(r row) Kind {
	switch declared := plain(h.value(r, typeColumn)); {
	case strings.Contains(declared, "note"):
		return Note
	case strings.Contains(declared, "card"), h.value(r, cardColumn) != "":
		return Card
	case !slices.Contains([]string{"", "login", "logins", "password", "1"}, declared):
		return Other
	}
	// LastPass gives this address to all that is not a login.
	if strings.EqualFold(strings.TrimSpace(h.value(r, addressColumn)), "http://sn") {
		if strings.HasPrefix(h.value(r, noteColumn), "NoteType:Credit Card") {
			return Card
		}
		return Note
	}
	archived := plain(h.value(r, archivedColumn))
	if archived == "true" || archived == "1" || strings.HasPrefix(archived, "20") || strings.Contains(plain(h.value(r, groupColumn)), "recyclebin") {
		return Retired
	}
	return ""
}

// legible reads a value that is not UTF-8 as a spreadsheet on Windows would have saved it.
func (e *Entry) legible(value string) string {
	if utf8.ValidString(value) {
		return value
	}
	e.remark("not UTF-8, so read as Windows-1252")
	decoded, _ := charmap.Windows1252.NewDecoder().String(value) // every byte decodes
	return decoded
}

func (e *Entry) remark(text string) {
	if !slices.Contains(e.Remarks, text) {
		e.Remarks = append(e.Remarks, text)
	}
}
