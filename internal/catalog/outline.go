package catalog

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/repo"
)

// Outline has the two things that the row of an open session owes to all the other sessions.
// It is not safe for concurrent use.
type Outline struct {
	ids      []string
	shortIDs map[string]string
	// kept has each root's retention, by what stays the same when the roots are found anew.
	kept map[session.Key]store.Retentions
}

// ReadOutline takes a file that is in the cache as it was, since neither its ID nor its directory is apt to change.
func ReadOutline(set *roots.Set, agents agent.Registry, locator *repo.Locator) *Outline {
	cached := newCache(set.Env.CacheDir(), set.Trust, agents)
	var background sync.WaitGroup
	background.Go(cached.load)
	found := find(set, agents).files
	background.Wait()
	inParallel(found, func(f *file) {
		if known := cached.records[recordKey{f.root.Agent, f.Entry}]; known != nil && known.ID != "" {
			f.known = known
		} else {
			f.known, f.err = cached.recall(f, &set.Trust)
		}
	})
	cached.save(found)

	found = slices.DeleteFunc(found, func(f *file) bool { return f.err != nil || f.known.ID == "" })
	o := &Outline{shortIDs: map[string]string{}, kept: map[session.Key]store.Retentions{}}
	for _, f := range found {
		o.ids = append(o.ids, f.known.ID)
	}
	for root, retention := range readRetentions(set, agents, found, locator).byRoot {
		o.kept[session.Key{Agent: root.Agent, Root: root.Dir}] = retention
	}
	return o
}

// Complete gives some open sessions their short IDs and their expiry.
func (o *Outline) Complete(all []Open) {
	var unnamed []string
	for _, open := range all {
		if id := open.Session.ID; id != "" && o.shortIDs[id] == "" {
			unnamed = append(unnamed, id)
		}
	}
	shortIDs := map[string]string{}
	for i, shortID := range session.ShortIDs(unnamed, o.ids) {
		shortIDs[unnamed[i]] = shortID
	}
	for _, open := range all {
		s := open.Session
		s.ShortID = cmp.Or(o.shortIDs[s.ID], shortIDs[s.ID])
		shortIDs[s.ID] = s.ShortID
		if open.mayExpire {
			retention := o.kept[session.Key{Agent: s.Agent, Root: s.Root().Dir}].In(s.Cwd)
			s.Expiry = retention.ExpiryOf(s.Updated, time.Unix(0, open.Stamp.File.Modified))
		}
	}
	o.shortIDs = shortIDs
}
