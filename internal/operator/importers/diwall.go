package importers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"polder/internal/credential"
	"polder/internal/profile"
	"polder/internal/refusal"
)

// diwallName is the name of Diwall's directories, for its settings and in its vault.
const diwallName = "mcp-server-diwall-browser"

// diwallFile has the keys of Diwall's credential files, present and older.
type diwallFile struct {
	Origins  []string `json:"allowed_origins"`
	Hosts    []string `json:"origines_autorisees"`
	Username string   `json:"username"`
	Password string   `json:"password"`
	TOTP     string   `json:"totp"`
	Seed     string   `json:"totp_cle"`
}

func parseDiwall(file, text string) (Entry, error) {
	var stored diwallFile
	err := json.Unmarshal([]byte(text), &stored)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return Entry{}, fmt.Errorf("its JSON is broken on line %d", 1+strings.Count(text[:broken.Offset], "\n"))
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		return Entry{}, fmt.Errorf("the value of %s is of the wrong type", mistyped.Field)
	}
	switch {
	case err != nil || stored.Origins == nil && stored.Hosts == nil:
		return Entry{}, errors.New("it is JSON without origines_autorisees or allowed_origins; a password manager must export as CSV")
	case !utf8.ValidString(text):
		return Entry{}, errors.New("it is not UTF-8")
	}
	e := Entry{
		File: file, Name: strings.TrimSuffix(file, filepath.Ext(file)),
		Credential: credential.Credential{Username: stored.Username, Password: stored.Password, TOTP: cmp.Or(stored.TOTP, stored.Seed)},
	}
	e.bind(append(stored.Origins, stored.Hosts...))
	return e, nil
}

// DiwallPath returns the place of Diwall's profile: named, else where Diwall looks.
func DiwallPath(named string) (string, error) {
	if named = cmp.Or(named, os.Getenv("MCP_DIWALL_BROWSER_PROFILE")); named != "" {
		return filepath.Abs(named)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", refusal.New(refusal.NotConfigured, "Diwall's profile cannot be found: %w", err).WithFix("Name it with --from FILE.")
	}
	return filepath.Join(config, diwallName, "profile.json"), nil
}

// DiwallCredentials returns the folder of Diwall's credentials in the vault of p.
func DiwallCredentials(p *profile.Profile) string {
	return filepath.Join(p.SecretsDir, diwallName, "credentials")
}

// DroppedKey is a setting of Diwall's that Polder has no use for.
type DroppedKey struct{ Name, Why string }

var droppedKeys = []DroppedKey{
	{"browser.debug_port", "Polder reaches the browser through a private socket"},
	{"local_model_origins", "every model can use every allowed site, so remove any site that only a local model should see"},
	{"declarations.local_model_client", "Polder treats local and remote models alike"},
	{"local_model_client", "Polder treats local and remote models alike"},
}

// DiwallProfile reads Diwall's profile as one of Polder's. It also returns the
// keys that it left out.
func DiwallProfile(path string) (p *profile.Profile, dropped []DroppedKey, err error) {
	data, err := readProfile(path)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range droppedKeys {
		if blankOut(data, strings.Split(key.Name, ".")) {
			dropped = append(dropped, key)
		}
	}
	// Diwall takes null for a vault that its operator mounts.
	var optional struct {
		CryptDir *string `json:"secrets_crypt_dir"`
	}
	if json.Unmarshal(data, &optional) == nil && optional.CryptDir == nil {
		blankOut(data, []string{"secrets_crypt_dir"})
	}
	p, err = profile.Parse(path, data)
	return p, dropped, err
}

func readProfile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, refusal.New(refusal.NotConfigured, "there is no Diwall profile at %s", path).
			WithFix("If it is somewhere else, name it with --from FILE.")
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > profile.MaxSize) {
		err = errors.New("it is not a regular file of at most 1 MiB")
	}
	var data []byte
	if err == nil {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, refusal.New(refusal.ProfileInvalid, "cannot read %s: %w", path, withoutPath(err))
	}
	return bytes.TrimPrefix(data, []byte("\uFEFF")), nil
}

// blankOut overwrites a member with spaces, so that an error in what remains
// still names the line of the operator's file.
func blankOut(data []byte, keys []string) bool {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return false
	}
	for first := true; decoder.More(); first = false {
		start := int(decoder.InputOffset())
		key, _ := decoder.Token()
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		end := int(decoder.InputOffset())
		switch {
		case key != keys[0]:
			continue
		case len(keys) > 1:
			return blankOut(data[end-len(value):end], keys[1:])
		case first && decoder.More():
			end += bytes.IndexByte(data[end:], ',') + 1
		}
		for i := start; i < end; i++ {
			if data[i] != '\n' {
				data[i] = ' '
			}
		}
		return true
	}
	return false
}
