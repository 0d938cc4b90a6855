package tail

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"ompkit/internal/conversation"

	"github.com/fsnotify/fsnotify"
)

// DefaultPoll is how often a follower looks at its file without being told
// to. A network file system sends no notice of another machine's writes.
const DefaultPoll = time.Second

// occasion is why a follower looks again.
type occasion int

const (
	written occasion = iota // to a file
	created                 // a file may have been
	polled
	relocated // it has begun on another file
)

// watcher says when to look again. A notification is only ever a hint, so any
// failure to get them is ignored and leaves the poll.
type watcher struct {
	poll   *time.Ticker
	notify *fsnotify.Watcher // nil if there is none to be had
	id     string            // the session's

	file *file
	name string // under which that is watched
	dirs []string
}

func newWatcher(options conversation.Options, id string) *watcher {
	w := &watcher{id: id, poll: time.NewTicker(cmp.Or(options.Poll, DefaultPoll))}
	if !options.NoNotify {
		w.notify, _ = fsnotify.NewWatcher()
	}
	return w
}

// watchFile watches a file instead of the last one. One that is adrift has no name but its descriptor.
func (w *watcher) watchFile(f *file, adrift bool) {
	name := f.entry
	if adrift {
		name = f.descriptor()
	}
	// A watch ends by itself when its file is moved, even if that comes back.
	if w.notify == nil || f == w.file && name == w.name && slices.Contains(w.notify.WatchList(), name) {
		return
	}
	_ = w.notify.Remove(w.name)
	_ = w.notify.Add(name)
	w.file, w.name = f, name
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

func (w *watcher) wait(ctx context.Context) (occasion, error) {
	var events <-chan fsnotify.Event
	var overflows <-chan error
	if w.notify != nil {
		events, overflows = w.notify.Events, w.notify.Errors
	}
	for {
		select {
		case <-ctx.Done():
			return polled, ctx.Err()
		case <-w.poll.C:
			return polled, nil
		case <-overflows: //nolint:errcheck // whichever it is, some notices were lost
			return created, nil
		case e := <-events:
			// A watched directory has other sessions in it too.
			switch ours := e.Name == w.name || strings.Contains(e.Name, w.id); {
			case e.Has(fsnotify.Create) && (ours || isDir(e.Name)):
				return created, nil
			case ours:
				return written, nil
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
