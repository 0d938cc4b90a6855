package catalog

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/notify"
)

const (
	// sweptAtOnce is how many of the sessions that nobody seems to be using are looked at in one turn.
	sweptAtOnce = 200
	// growthWaits is how old a catalog may get if its sessions have only grown, which agents at work do all the time.
	growthWaits = 10 * time.Second
)

// origin is how a catalog came about.
type origin struct {
	agents agent.Registry
	began  time.Time
	// places are the directories that were listed, the indexes of titles, and the files of settings.
	places []string
	// listed has what each root with a database held.
	listed map[*roots.Root]store.Found
}

// Watch tells when a catalog should be loaded again, at a small part of the cost of that.
//
// It polls the sessions that are shown or in use. A change to any other is told by a notification or,
// where there are none, is found by a slow sweep. It is not safe for concurrent use.
type Watch struct {
	catalog *Catalog
	notices *notify.Watcher
	// seen has the stamp that each path had when it was last looked at.
	seen map[string]store.Stamp
	// searched has how far each file that has grown was searched for its title.
	searched map[string]store.Searched
	// active are the sessions that are running, or have been seen to grow.
	active []*session.Session
	// swept is the index of the session at which the sweep goes on.
	swept int
	// hasBegun is false until all the sessions have been looked at once, for the time before the notifications began.
	hasBegun bool
	hasGrown bool
}

// Watch returns a Watch of the catalog, which lasts as long as a context.
func (c *Catalog) Watch(ctx context.Context) *Watch {
	w := &Watch{
		catalog: c, notices: notify.New(),
		seen: map[string]store.Stamp{}, searched: map[string]store.Searched{},
	}
	context.AfterFunc(ctx, w.notices.Close)
	dirs := map[string]bool{}
	for _, s := range c.Sessions {
		if s.Container != "" {
			continue
		}
		dirs[filepath.Dir(s.Path)] = true
		if s.Running == session.Yes || c.origin.began.Sub(s.Updated) < time.Hour {
			w.active = append(w.active, s)
		}
	}
	w.notices.Watch(slices.Collect(maps.Keys(dirs)))
	return w
}

// Outdated reports whether a session has come, gone or been renamed. Package board tells when one starts or ends.
func (w *Watch) Outdated(shown []*session.Session) bool {
	if slices.ContainsFunc(w.catalog.origin.places, w.pathChanged) || w.databaseChanged() {
		return true
	}
	// A file that was passed over may have become a session.
	mayBecomeSession := func(skip store.Skip) bool {
		_, isInDatabase := w.catalog.origin.listed[skip.Root]
		return skip.Kind != store.Subagent && skip.Kind != store.Untrusted && !isInDatabase && w.pathChanged(skip.Path)
	}
	if slices.ContainsFunc(w.catalog.Skipped, mayBecomeSession) {
		return true
	}
	if slices.ContainsFunc(slices.Concat(shown, w.active, w.notified(), w.nextSweep()), w.sessionChanged) {
		return true
	}
	return w.hasGrown && time.Since(w.catalog.origin.began) > growthWaits
}

// databaseChanged lists each database that has been written to, since its files do not tell for which session.
func (w *Watch) databaseChanged() bool {
	saysSame := func(a, b store.Unit) bool {
		isSameSession := a.Path == b.Path && a.Archived == b.Archived
		return isSameSession && a.Listed.Title == b.Listed.Title && a.Listed.Recorded == b.Listed.Recorded
	}
	for root, before := range w.catalog.origin.listed {
		if !slices.ContainsFunc(before.Shared, w.pathChanged) {
			continue
		}
		w.hasGrown = true
		now := w.catalog.origin.agents.Named(root.Agent).Store().Find(root, &w.catalog.Set.Trust)
		if !slices.EqualFunc(before.Units, now.Units, saysSame) {
			return true
		}
	}
	return false
}

// notified returns the sessions whose files are said to have changed, or all of them if that is not known.
func (w *Watch) notified() (changed []*session.Session) {
	changes := w.notices.Take()
	if changes.Lost || !w.hasBegun {
		w.hasBegun = true
		return w.catalog.Sessions
	}
	if changes.Paths == nil {
		return nil
	}
	for _, s := range w.catalog.Sessions {
		if changes.Paths[s.Path] {
			changed = append(changed, s)
		}
	}
	return changed
}

func (w *Watch) nextSweep() []*session.Session {
	all := w.catalog.Sessions
	if w.swept >= len(all) {
		w.swept = 0
	}
	from := w.swept
	w.swept = min(from+sweptAtOnce, len(all))
	return all[from:w.swept]
}

func (w *Watch) pathChanged(path string) bool {
	stamp, _ := files.StampOf(path) // What is not there has the zero stamp.
	return w.note(path, store.Stamp{File: stamp})
}

// note records the stamp of a path, and reports whether that has changed since it was last looked at or listed.
func (w *Watch) note(path string, stamp store.Stamp) (changed bool) {
	before, known := w.seen[path]
	w.seen[path] = stamp
	if known {
		return before != stamp
	}
	// A change from the future is a file server's clock, and would have the catalog loaded over and over.
	return !stamp.Settled(w.catalog.origin.began) && stamp.Settled(time.Now().Add(time.Minute))
}

// sessionChanged reports whether a session's row would now say something else, other than a later time.
func (w *Watch) sessionChanged(s *session.Session) bool {
	if s.Container != "" {
		return false
	}
	from := w.catalog.origin.agents.Named(s.Agent).Store()
	stamp, err := from.Stamp(store.UnitOf(s))
	if err != nil {
		return files.Missing(err)
	}
	if !w.note(s.Entry, stamp) {
		return false
	}
	w.hasGrown = true
	if !slices.Contains(w.active, s) {
		w.active = append(w.active, s)
	}
	now, err := from.Read(store.UnitOf(s), stamp, w.searched[s.Entry], &w.catalog.Set.Trust)
	w.searched[s.Entry] = now.Searched
	// A session whose title is in an index has none in its own file.
	renamed := now.Title != "" && now.Title != s.Title
	return err != nil || renamed || now.ID != s.ID || now.Recorded != s.Recorded
}
