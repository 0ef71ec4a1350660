// Package importers turns the exports of browsers and password managers, and
// Diwall's files, into credentials.
//
// Nothing that it reports holds a value from an export, other than origins.
package importers

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"polder/internal/credential"
	"polder/internal/refusal"
)

const (
	maxFileBytes = 32 << 20
	maxEntries   = 50_000
)

// Entry is one row or file of an export.
type Entry struct {
	// File is the base name of the file. Line is zero if the entry is the whole of it.
	File string
	Line int
	// Name is the name that the entry would like, if it has one.
	Name       string
	Credential credential.Credential
	// Remarks say what was assumed or left out.
	Remarks []string
	// Skip is what the entry is if it is no login to a site.
	Skip Kind
	// Problem says why a login cannot be imported.
	Problem string
}

// Kind is a sort of entry that is counted and not imported.
type Kind string

// The sorts of entry that are not imported.
const (
	Note    Kind = "note"
	Card    Kind = "card"
	App     Kind = "app login"
	Retired Kind = "archived or deleted item"
	Other   Kind = "other item"
)

// Read reads an export, or each CSV and JSON file directly in a folder. In a
// folder, a file that cannot be read becomes an entry with a problem.
func Read(path string) ([]Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	if !info.IsDir() {
		entries, err := readFile(path)
		if err != nil {
			return nil, unreadable(path, err)
		}
		return entries, nil
	}
	files, err := os.ReadDir(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	var entries []Entry
	for _, file := range files {
		name := file.Name()
		if name[0] == '.' || !slices.Contains([]string{".csv", ".tsv", ".json"}, strings.ToLower(filepath.Ext(name))) {
			continue
		}
		found, err := readRegular(filepath.Join(path, name))
		if err != nil {
			found = []Entry{{File: name, Problem: withoutPath(err).Error()}}
		}
		if entries = append(entries, found...); len(entries) > maxEntries {
			return nil, unreadable(path, errTooMany)
		}
	}
	return entries, nil
}

var errTooMany = fmt.Errorf("it has more than %d entries", maxEntries)

func unreadable(path string, err error) error {
	return refusal.New(refusal.InvalidArguments, "cannot import %q: %w", path, withoutPath(err)).
		WithFix("Give the CSV export of a browser or password manager, a Diwall credential file, or a folder of them.")
}

func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

func readRegular(path string) ([]Entry, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return readFile(path)
}

// readFile also reads a pipe, which spares the operator a clear copy on disk.
func readFile(path string) ([]Entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	}
	return parse(filepath.Base(path), data)
}

// parse goes by the content, since people rename files.
func parse(file string, data []byte) ([]Entry, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return nil, errors.New("it is a ZIP archive or a workbook; unpack it, or save it as CSV")
	}
	text, err := decodeText(data)
	switch start := strings.TrimSpace(text); {
	case err != nil:
		return nil, err
	case start == "":
		return nil, errors.New("it is empty")
	case start[0] == '{' || start[0] == '[':
		entry, err := parseDiwall(file, text)
		return []Entry{entry}, err
	}
	return parseCSV(file, text)
}

// decodeText converts UTF-16, with or without its mark, and leaves other bytes as they are.
func decodeText(data []byte) (string, error) {
	var order unicode.Endianness
	switch {
	case len(data) < 2:
		return string(data), nil
	case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0:
		order = unicode.LittleEndian
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0:
		order = unicode.BigEndian
	default:
		return strings.TrimLeft(string(data), "\uFEFF"), nil
	}
	text, err := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	if err != nil || len(data)%2 != 0 {
		return "", errors.New("its UTF-16 is cut short")
	}
	return strings.TrimLeft(string(text), "\uFEFF"), nil
}
