package main

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"

	"github.com/google/renameio/v2"

	"ompkit/internal/conversation"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// cursorFile holds the cursor of the last event that was written.
type cursorFile struct {
	path string

	mu              sync.Mutex // A signal saves the file from another goroutine.
	reached, stored string
}

// openCursorFile returns the file and its cursor. One that is missing or empty, as from mktemp, has none yet.
func openCursorFile(path string) (*cursorFile, conversation.Cursor, error) {
	const maxSize = 1 << 10
	text, err := files.ReadText(path, maxSize)
	if err != nil && !files.Missing(err) {
		return nil, nil, exit.Errorf(exit.Usage, "%s cannot be a cursor file: %s", path, files.Cause(err))
	}
	text = strings.TrimSpace(text)
	f := &cursorFile{path: path, reached: text, stored: text}
	var cursor conversation.Cursor
	if text != "" {
		if cursor, err = reading.ParseCursor(text); err != nil {
			return nil, nil, exit.Errorf(exit.Usage, "%s: its content is %v", path, err).
				Hint("name another file, or remove it to start over")
		}
	}
	// Writing is tried now, since a failure after the first events would have every run repeat them.
	trial, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return nil, nil, f.failure(err)
	}
	return f, cursor, trial.Cleanup()
}

func (f *cursorFile) reach(cursor string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reached = cursor
}

// start gives a file with no cursor a place, even though there has been no
// event. Without one, the next run with -n would skip what came in between.
func (f *cursorFile) start(cursor string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reached = cmp.Or(f.reached, cursor)
}

func (f *cursorFile) save() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.reached == f.stored {
		return nil
	}
	if err := files.Replace(f.path, []byte(f.reached+"\n")); err != nil {
		return f.failure(err)
	}
	f.stored = f.reached
	return nil
}

func (f *cursorFile) failure(err error) error {
	return exit.Errorf(exit.Failure, "%s: cannot store the cursor: %s", f.path, files.Cause(err))
}
