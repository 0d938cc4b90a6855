package main

import (
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/tail"
)

// cursorFile holds the cursor of the last event that was written.
type cursorFile struct {
	path  string
	empty bool
}

// openCursorFile returns the file and its cursor. One that is missing or empty, as from mktemp, has none yet.
func openCursorFile(path string) (*cursorFile, *tail.Cursor, error) {
	const maxSize = 1 << 10
	text, err := files.ReadText(path, maxSize)
	if err != nil && !files.Missing(err) {
		return nil, nil, exit.Errorf(exit.Usage, "%s cannot be a cursor file: %s", path, files.Cause(err))
	}
	f := &cursorFile{path: path, empty: strings.TrimSpace(text) == ""}
	var cursor *tail.Cursor
	if !f.empty {
		if cursor, err = tail.ParseCursor(text); err != nil {
			return nil, nil, exit.Errorf(exit.Usage, "%s: its content is %v", path, err).Hint("name another file, or remove it to start over")
		}
	}
	// Found out only after the first events, this would have every run repeat them.
	trial, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return nil, nil, f.failure(err)
	}
	return f, cursor, trial.Cleanup()
}

// save stores the place after a batch. Even with no event there is a place to
// store, or a next run with -n would skip what came in between.
func (f *cursorFile) save(batch tail.Batch) error {
	if f == nil || batch.Cursor == "" || len(batch.Events) == 0 && !f.empty {
		return nil
	}
	if err := renameio.WriteFile(f.path, []byte(batch.Cursor+"\n"), 0o600, renameio.WithTempDir(filepath.Dir(f.path))); err != nil {
		return f.failure(err)
	}
	f.empty = false
	return nil
}

func (f *cursorFile) failure(err error) error {
	return exit.Errorf(exit.Failure, "%s: cannot store the cursor: %s", f.path, files.Cause(err))
}
