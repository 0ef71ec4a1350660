// Package credential stores the operator's sign-in details, one file each, and
// gives out a value only for an origin that its file names.
//
// No error of this package repeats any part of a file.
package credential

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"polder/internal/origin"
)

// Key names one of the values of a credential.
type Key string

// The values that a credential can hold.
const (
	Username Key = "username"
	Password Key = "password"
	TOTP     Key = "totp"
)

const (
	schemaVersion = 1
	// MaxFileBytes is the size of the largest credential file.
	MaxFileBytes = 64 << 10
)

// Credential is one account.
type Credential struct {
	Origins            []origin.Origin
	Username, Password string
	// TOTP is an otpauth:// address, or the seed alone in base32.
	TOTP string
}

// String describes c without its values, so that printing one by mistake is harmless.
func (c Credential) String() string { return fmt.Sprintf("%v for %v", c.Keys(), c.Origins) }

// Keys lists the values that c holds.
func (c Credential) Keys() []Key {
	return slices.DeleteFunc([]Key{Username, Password, TOTP}, func(key Key) bool { return c.stored(key) == "" })
}

func (c Credential) stored(key Key) string {
	switch key {
	case Username:
		return c.Username
	case Password:
		return c.Password
	case TOTP:
		return c.TOTP
	}
	return ""
}

// Check returns what keeps c from being stored or used, if anything.
func (c Credential) Check() error {
	switch {
	case len(c.Origins) == 0:
		return errors.New("it has no allowed_origins")
	case len(c.Keys()) == 0:
		return errors.New("it has no username, password or totp")
	case !utf8.ValidString(c.Username) || !utf8.ValidString(c.Password):
		return errors.New("a value is not UTF-8 text")
	case c.TOTP != "":
		return CheckTOTP(c.TOTP)
	}
	return nil
}

// file is the stored form.
type file struct {
	SchemaVersion  int      `json:"schema_version"`
	AllowedOrigins []string `json:"allowed_origins"`
	Username       string   `json:"username,omitempty"`
	Password       string   `json:"password,omitempty"`
	TOTP           string   `json:"totp,omitempty"`
}

func encode(c Credential) ([]byte, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	stored := file{SchemaVersion: schemaVersion, Username: c.Username, Password: c.Password, TOTP: c.TOTP}
	for _, o := range c.Origins {
		stored.AllowedOrigins = append(stored.AllowedOrigins, o.String())
	}
	data, err := json.MarshalIndent(stored, "", "  ")
	if len(data) >= MaxFileBytes {
		return nil, errTooLarge
	}
	return append(data, '\n'), err
}

var errTooLarge = errors.New("it is larger than 64 KiB")

// Decode reads the content of a credential file.
func Decode(data []byte) (Credential, error) {
	stored, err := decodeFile(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if err != nil {
		return Credential{}, err
	}
	if stored.SchemaVersion != schemaVersion {
		return Credential{}, errors.New("its schema_version is not 1, the one that this Polder reads")
	}
	c := Credential{Username: stored.Username, Password: stored.Password, TOTP: stored.TOTP}
	for i, entry := range stored.AllowedOrigins {
		pattern, err := origin.ParsePattern(entry)
		if err != nil || pattern.IsWildcard() {
			return Credential{}, fmt.Errorf("entry %d of allowed_origins is not an exact origin such as https://shop.example", i+1)
		}
		c.Origins = append(c.Origins, pattern.Origin())
	}
	if err := c.Check(); err != nil {
		return Credential{}, err
	}
	return c, nil
}

// decodeFile goes key by key, because encoding/json would accept a repeated key
// or another letter case, and its errors quote the input.
func decodeFile(data []byte) (file, error) {
	stored := file{SchemaVersion: schemaVersion}
	unread := map[string]func(*json.Decoder) error{
		"schema_version": into(&stored.SchemaVersion), "allowed_origins": into(&stored.AllowedOrigins),
		"username": into(&stored.Username), "password": into(&stored.Password), "totp": into(&stored.TOTP),
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	atLine := func(problem string) error {
		return fmt.Errorf("%s near line %d", problem, 1+bytes.Count(data[:decoder.InputOffset()], []byte("\n")))
	}
	if first, err := decoder.Token(); err != nil || first != json.Delim('{') || !utf8.Valid(data) {
		return file{}, errors.New("it is not a JSON object in UTF-8")
	}
	for decoder.More() {
		token, err := decoder.Token()
		key, isKey := token.(string)
		if err != nil || !isKey {
			return file{}, atLine("its JSON is broken")
		}
		decode, known := unread[key]
		if !known {
			return file{}, atLine("it has an unknown or repeated key")
		}
		delete(unread, key)
		if decode(decoder) != nil {
			return file{}, atLine("the value of " + key + " is broken or of the wrong type")
		}
	}
	if _, err := decoder.Token(); err != nil {
		return file{}, atLine("its JSON is broken")
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return file{}, atLine("text follows its JSON")
	}
	return stored, nil
}

func into[T int | string | []string](field *T) func(*json.Decoder) error {
	return func(decoder *json.Decoder) error { return decoder.Decode(field) }
}

// MaxNameLength is the most characters in a credential's name.
const MaxNameLength = 64

// ValidName reports whether name can be a credential's: ASCII letters, digits,
// ".", "_" and "-", starting with a letter or digit.
func ValidName(name string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return name != "" && len(name) <= MaxNameLength && strings.Contains(alphanumeric, name[:1]) &&
		strings.Trim(name, alphanumeric+"._-") == ""
}
