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

// MaxSize is the limit in bytes on reading a state file. It is more than any such file has.
const MaxSize = 64 << 10

// ErrNewer is the error for a file that a later release wrote.
var ErrNewer = errors.New("a newer release wrote it")

var errDamaged = errors.New("it is damaged")

// Read decodes a file whose "version" is at most newest.
func Read[T any](path string, newest int) (value T, err error) {
	text, err := files.ReadText(path, MaxSize)
	if err != nil {
		return value, err
	}
	return Decode[T](text, newest)
}

// Decode is Read for a file's text.
func Decode[T any](text string, newest int) (T, error) {
	var value, zero T
	version := gjson.Get(text, "version").Int()
	if version > int64(newest) {
		return zero, ErrNewer
	}
	if version < 1 {
		return zero, errDamaged
	}
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return zero, errDamaged
	}
	return value, nil
}

// Encode returns the text for a file.
func Encode[T any](value T) ([]byte, error) {
	data, err := json.Marshal(value,
		jsontext.WithIndent("  "), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return append(data, '\n'), err
}

// Write replaces a file atomically, making its directory if need be. Only the user can read the file.
func Write[T any](path string, value T) error {
	if err := write(path, value); err != nil {
		return fmt.Errorf("cannot write %s: %s", path, files.Cause(err))
	}
	return nil
}

func write[T any](path string, value T) error {
	data, err := Encode(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// A temporary file that is less than a minute old may belong to a write that is under way.
	files.RemoveLeftovers(path, time.Minute)
	return files.Replace(path, data)
}

// Lock makes a directory of state if need be, and keeps any other process that locks it waiting until unlock is called.
func Lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	locked, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	files.Lock(locked)
	return func() { locked.Close() }, nil
}
