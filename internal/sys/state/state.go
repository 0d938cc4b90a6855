// Package state reads and writes the small JSON files that code keeps for itself.
package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"ompkit/internal/sys/files"
)

// MaxSize is more than any such file has.
const MaxSize = 64 << 10

// ErrNewer is the error for a file that a later release wrote.
var ErrNewer = errors.New("a newer release wrote it")

// Read decodes a file whose "version" is at most newest.
func Read[T any](path string, newest int) (value T, err error) {
	text, err := files.ReadText(path, MaxSize)
	if err != nil {
		return value, err
	}
	return Decode[T](text, newest)
}

// Decode is Read for a file's text.
func Decode[T any](text string, newest int) (value T, err error) {
	switch version := gjson.Get(text, "version").Int(); {
	case version > int64(newest):
		return value, ErrNewer
	case version < 1 || json.Unmarshal([]byte(text), &value) != nil:
		return *new(T), errors.New("it is damaged")
	}
	return value, nil
}

// Encode returns the text for a file.
func Encode[T any](value T) ([]byte, error) {
	data, err := json.Marshal(value, jsontext.WithIndent("  "), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return append(data, '\n'), err
}

// Write replaces a file atomically, for the user's eyes only.
func Write[T any](path string, value T) error {
	data, err := Encode(value)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		files.RemoveLeftovers(path, time.Minute) // A newer one may be that of a write which is under way.
		err = files.Replace(path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %s", path, files.Cause(err))
	}
	return nil
}
