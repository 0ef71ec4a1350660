package desktop

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	recordName    = "desktop.json"
	recordVersion = 1
)

type record struct {
	Version int `json:"version"`
	Env
}

// Record saves this process's desktop in runDir, for Find. `polder browser`
// calls it, as the one command that is sure to run in the operator's session.
func Record(runDir string) error {
	data, err := json.Marshal(record{Version: recordVersion, Env: Current()})
	if err == nil {
		err = replace(filepath.Join(runDir, recordName), data)
	}
	if err != nil {
		return fmt.Errorf("record the desktop: %w", err)
	}
	return nil
}

func replace(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".desktop-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// recorded returns nothing for a missing or unreadable record: a question that
// cannot be shown is then refused, and says so.
func recorded(runDir string) Env {
	if runDir == "" {
		return Env{}
	}
	data, err := os.ReadFile(filepath.Join(runDir, recordName))
	var saved record
	if err != nil || json.Unmarshal(data, &saved) != nil || saved.Version != recordVersion {
		return Env{}
	}
	return saved.Env
}
