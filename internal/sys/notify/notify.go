// Package notify tells when some paths change, without opening them. A notification is only ever a hint:
// a network file system sends none, and the kernel may refuse a watch. So every user of this package also polls.
package notify

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"

	"ompkit/internal/sys/files"
)

// Watcher gathers the changes to a set of paths.
type Watcher struct {
	// Woken has a value when there are changes to take.
	Woken chan struct{}

	// kernel is nil if notifications cannot be had.
	kernel *fsnotify.Watcher

	mu      sync.Mutex
	wanted  map[string]bool
	missing []string
	changes Changes
}

// Changes are what has happened since they were last taken.
type Changes struct {
	Paths map[string]bool
	// Lost says that Paths is not complete.
	Lost bool
}

// New returns a watcher of nothing.
func New() *Watcher {
	w := &Watcher{Woken: make(chan struct{}, 1)}
	if kernel, err := fsnotify.NewWatcher(); err == nil {
		w.kernel = kernel
		go w.gather()
	}
	return w
}

// Watch makes some clean paths the ones that are watched.
// A directory stands for its entries too. For a path that is missing, the creation of each part of it is a change.
func (w *Watcher) Watch(paths []string) {
	if w.kernel == nil {
		return
	}
	wanted := map[string]bool{}
	targets := map[string]bool{}
	var missing []string
	for _, path := range paths {
		wanted[path] = true
		target, isDir := nearestExisting(path)
		if target != path {
			missing = append(missing, path)
		}
		// To watch a directory on macOS is to open every file in it, and some of those are keys.
		if !isDir || runtime.GOOS == "linux" {
			targets[target] = true
		}
	}
	w.mu.Lock()
	w.wanted = wanted
	w.missing = missing
	w.mu.Unlock()

	for _, watched := range w.kernel.WatchList() {
		if !targets[watched] {
			_ = w.kernel.Remove(watched)
		}
		delete(targets, watched)
	}
	for target := range targets {
		_ = w.kernel.Add(target)
	}
}

func nearestExisting(path string) (existing string, isDir bool) {
	info, err := os.Stat(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return nearestExisting(parent)
	}
	return path, err != nil || info.IsDir()
}

func (w *Watcher) gather() {
	for {
		select {
		case event, open := <-w.kernel.Events:
			if !open {
				return
			}
			w.note(event.Name)
		case _, open := <-w.kernel.Errors:
			if !open {
				return
			}
			w.mu.Lock()
			w.changes.Lost = true
			w.mu.Unlock()
			w.wake()
		}
	}
}

// note records a change, unless it is to another entry of a directory that stands in for a missing path.
func (w *Watcher) note(path string) {
	const maxPaths = 10_000
	w.mu.Lock()
	defer w.mu.Unlock()
	leadsTo := func(missing string) bool { return files.Within(path, missing) }
	if !w.wanted[path] && !w.wanted[filepath.Dir(path)] && !slices.ContainsFunc(w.missing, leadsTo) {
		return
	}
	switch {
	case w.changes.Paths == nil:
		w.changes.Paths = map[string]bool{path: true}
	case len(w.changes.Paths) < maxPaths:
		w.changes.Paths[path] = true
	default:
		w.changes.Lost = true
	}
	w.wake()
}

func (w *Watcher) wake() {
	select {
	case w.Woken <- struct{}{}:
	default:
	}
}

// Take returns the changes, and forgets them.
func (w *Watcher) Take() Changes {
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case <-w.Woken:
	default:
	}
	taken := w.changes
	w.changes = Changes{}
	return taken
}

// Close ends the watch.
func (w *Watcher) Close() {
	if w.kernel != nil {
		w.kernel.Close()
	}
}
