package tail

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"ompkit/internal/conversation"
)

// wakeReason is why a follower looks at its files again.
type wakeReason int

const (
	// fileWritten says that one of the session's files was written to.
	fileWritten wakeReason = iota
	// fileCreated says that a file may have been created.
	fileCreated
	// pollDue says that the interval between polls has passed.
	pollDue
	// fileSwitched says that the follower has just begun on another file, or on its first.
	fileSwitched
)

// watcher says when to look again. A notification is only ever a hint, so the
// watcher ignores any failure to get them and falls back on the poll.
type watcher struct {
	poll *time.Ticker
	// notify is nil if notifications are turned off or cannot be had.
	notify    *fsnotify.Watcher
	sessionID string

	// file is watched under name, and dirs are watched beside it.
	file *file
	name string
	dirs []string
	// awaited is the name of a file that is yet to be written, or "".
	awaited string
}

func newWatcher(options conversation.Options, sessionID string) *watcher {
	w := &watcher{sessionID: sessionID, poll: time.NewTicker(cmp.Or(options.Poll, conversation.DefaultPoll))}
	if !options.NoNotify {
		w.notify, _ = fsnotify.NewWatcher()
	}
	return w
}

// watchFile watches a file instead of the last one. A file whose name is unknown is watched through its descriptor.
func (w *watcher) watchFile(f *file, nameUnknown bool) {
	if w.notify == nil {
		return
	}
	name := f.entry
	if nameUnknown {
		name = f.descriptor()
	}
	// The list has to be asked, since a watch ends by itself when its file is moved, even if the file comes back.
	if f == w.file && name == w.name && slices.Contains(w.notify.WatchList(), name) {
		return
	}
	_ = w.notify.Remove(w.name)
	_ = w.notify.Add(name)
	w.file = f
	w.name = name
}

// watchDirs watches some directories instead of the last ones.
func (w *watcher) watchDirs(dirs []string) {
	if w.notify == nil {
		return
	}
	for _, dir := range w.dirs {
		if !slices.Contains(dirs, dir) {
			_ = w.notify.Remove(dir)
		}
	}
	for _, dir := range dirs {
		_ = w.notify.Add(dir)
	}
	w.dirs = dirs
}

// watchFor watches the directory in which a file will appear. With "", it stops doing so.
func (w *watcher) watchFor(name string) {
	switch name {
	case w.awaited:
		return
	case "":
		w.watchDirs(nil)
	default:
		w.watchDirs([]string{filepath.Dir(name)})
	}
	w.awaited = name
}

// wait blocks until there is a reason to look again, or ctx is done.
func (w *watcher) wait(ctx context.Context) (wakeReason, error) {
	var events <-chan fsnotify.Event
	var overflows <-chan error
	if w.notify != nil {
		events = w.notify.Events
		overflows = w.notify.Errors
	}
	for {
		select {
		case <-ctx.Done():
			return pollDue, ctx.Err()
		case <-w.poll.C:
			return pollDue, nil
		case <-overflows: //nolint:errcheck // Whichever error it is, some notifications were lost.
			return fileCreated, nil
		case e := <-events:
			// A watched directory has other sessions in it too.
			ours := e.Name == w.name || e.Name == w.awaited || strings.Contains(e.Name, w.sessionID)
			if e.Has(fsnotify.Create) && (ours || isDir(e.Name)) {
				return fileCreated, nil
			}
			if ours {
				return fileWritten, nil
			}
		}
	}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (w *watcher) close() {
	w.poll.Stop()
	if w.notify != nil {
		w.notify.Close()
	}
}
