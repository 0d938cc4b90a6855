package catalog

import (
	"slices"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/running"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
)

const (
	// sweptAtOnce is how many of the sessions that nobody seems to be using are looked at in one turn.
	sweptAtOnce = 400
	// growthWaits is how old a catalog may get if its sessions have only grown, which agents at work do all the time.
	growthWaits = 10 * time.Second
)

// origin is how a catalog came about.
type origin struct {
	agents agent.Registry
	began  time.Time
	// places are the directories that were listed, the indexes of titles, and the files of settings.
	places []string
	survey *running.Survey
}

// Watch tells when a catalog should be loaded again, at a small part of the cost of that.
//
// It polls, because notifications would take a descriptor for every session on macOS, and
// do not come from a network file system at all. It is not safe for concurrent use.
type Watch struct {
	catalog *Catalog
	survey  *running.Survey
	// seen has the stamp that each path had when it was last looked at.
	seen map[string]store.Stamp
	// active are the sessions that are running, or have been seen to grow.
	active []*session.Session
	// swept is the index of the session at which the sweep goes on.
	swept    int
	hasGrown bool
}

// Watch returns a new Watch of the catalog.
func (c *Catalog) Watch() *Watch {
	w := &Watch{catalog: c, survey: c.origin.survey, seen: map[string]store.Stamp{}}
	for _, s := range c.Sessions {
		if s.Running == session.Yes || c.origin.began.Sub(s.Updated) < time.Hour {
			w.active = append(w.active, s)
		}
	}
	return w
}

// Outdated reports whether a session has come, gone, been renamed, started or ended. The sessions
// that are shown or in use are looked at on each call, and the others a few hundred at a time.
func (w *Watch) Outdated(shown []*session.Session) bool {
	if slices.ContainsFunc(w.catalog.origin.places, w.pathChanged) {
		return true
	}
	// A file that was passed over may have become a session.
	mayBecomeSession := func(skip store.Skip) bool {
		return skip.Kind != store.Subagent && skip.Kind != store.Untrusted && w.pathChanged(skip.Path)
	}
	if slices.ContainsFunc(w.catalog.Skipped, mayBecomeSession) {
		return true
	}
	if slices.ContainsFunc(slices.Concat(shown, w.active, w.nextSweep()), w.sessionChanged) {
		return true
	}
	if w.hasGrown && time.Since(w.catalog.origin.began) > growthWaits {
		return true
	}
	return w.lifeChanged()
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
	from := w.catalog.origin.agents.Named(s.Agent).Store()
	stamp, err := from.Stamp(unitOf(s))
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
	now, err := from.Read(unitOf(s), stamp, store.Searched{}, &w.catalog.Set.Trust)
	// A session whose title is in an index has none in its own file.
	renamed := now.Title != "" && now.Title != s.Title
	return err != nil || renamed || now.ID != s.ID || now.Recorded != s.Recorded
}

func (w *Watch) lifeChanged() bool {
	now, differs := w.survey.Again(w.catalog.Set, w.catalog.origin.agents, w.hasGrown)
	w.survey = now
	hasOtherLife := func(s *session.Session) bool { return now.Life(s) != s.Life }
	return differs && slices.ContainsFunc(w.catalog.Sessions, hasOtherLife)
}
