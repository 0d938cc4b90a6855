// Package state reads and writes the small JSON files that code keeps for itself.
package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/renameio/v2"

	"ompkit/internal/files"
)

const maxSize = 64 << 10

// ErrNewer is the error for a file that a later release wrote.
var ErrNewer = errors.New("a newer release wrote it")

// Read decodes a file whose "version" is at most newest.
func Read[T any](path string, newest int) (value T, err error) {
	text, err := files.ReadText(path, maxSize)
	if err != nil {
		return value, err
	}
	var header struct {
		Version int `json:"version"`
	}
	err = json.Unmarshal([]byte(text), &header)
	switch {
	case header.Version > newest:
		return value, ErrNewer
	case err != nil || header.Version < 1 || json.Unmarshal([]byte(text), &value) != nil:
		return *new(T), errors.New("it is damaged")
	}
	return value, nil
}

// Write replaces a file atomically, for the user's eyes only.
func Write[T any](path string, value T) error {
	data, err := json.Marshal(value, jsontext.WithIndent("  "), json.Deterministic(true))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = renameio.WriteFile(path, append(data, '\n'), 0o600, renameio.WithTempDir(filepath.Dir(path)))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %s", path, files.Cause(err))
	}
	return nil
}
