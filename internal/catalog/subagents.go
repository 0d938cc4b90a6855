package catalog

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
)

// Subagents finds the sub-agents of a catalog's sessions. It is safe for concurrent use.
//
// A transcript is either below its parent, in a directory that is looked at anew on each call,
// or it lies among the sessions and names its parent. The catalog has set those aside.
type Subagents struct {
	catalog *Catalog
	agents  agent.Registry

	mu sync.Mutex
	// read has, by entry, each transcript that has given a sub-agent.
	read map[string]*file
	// listed has by a session's path the transcripts last seen in its own directory, and owners leads back from those.
	listed map[string][]*file
	owners map[string]*session.Session
	// linked has by a session's path what ID has found out.
	linked map[string]links
	// setAside has, for each root that has been asked about, the transcripts among its sessions by their parent's ID.
	setAside map[*roots.Root]map[string][]*file
	// sessionFiles has the entries that are known to be no sub-agent's. It is nil until the first Refresh.
	sessionFiles map[string]bool
	faults       map[string]store.Skip
}

func newSubagents(c *Catalog, agents agent.Registry) *Subagents {
	return &Subagents{
		catalog:  c,
		agents:   agents,
		read:     map[string]*file{},
		listed:   map[string][]*file{},
		owners:   map[string]*session.Session{},
		linked:   map[string]links{},
		setAside: map[*roots.Root]map[string][]*file{},
		faults:   map[string]store.Skip{},
	}
}

// Children returns the sub-agents that a session has started itself, oldest first. Their short IDs are their IDs.
func (s *Subagents) Children(parent *session.Session) []*session.Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := slices.Clone(s.below(parent))
	// A session's own directory is deleted with it.
	expiries := map[*file]session.Expiry{}
	for _, f := range found {
		expiries[f] = parent.Expiry
	}
	for _, root := range parent.Roots {
		found = append(found, s.among(root)[parent.ID]...)
	}
	children := merge(found, func(f *file) session.Expiry { return expiries[f] })
	for _, child := range children {
		child.ShortID = child.ID
		child.Roots = parent.Roots
		child.Cwd = cmp.Or(child.Cwd, parent.Cwd)
	}
	slices.SortFunc(children, func(a, b *session.Session) int {
		return cmp.Or(a.Created.Compare(b.Created), a.Key().Compare(b.Key()))
	})
	return children
}

// Of returns all the sub-agents of a session, each ahead of its own.
func (s *Subagents) Of(parent *session.Session) (all []*session.Session) {
	// Transcripts can name each other as their parents, and a symlink can lead back up.
	seen := map[string]bool{parent.Path: true}
	var visit func(*session.Session)
	visit = func(parent *session.Session) {
		for _, child := range s.Children(parent) {
			if !seen[child.Path] {
				seen[child.Path] = true
				all = append(all, child)
				visit(child)
			}
		}
	}
	visit(parent)
	return all
}

// All returns the sub-agents of every session by the path of its file, with short IDs that fit nothing else.
func (s *Subagents) All() map[string][]*session.Session {
	byPath := map[string][]*session.Session{}
	var all []*session.Session
	for _, parent := range s.catalog.Sessions {
		byPath[parent.Path] = s.Of(parent)
		all = append(all, byPath[parent.Path]...)
	}
	session.AbbreviateBeside(all, s.catalog.Sessions)
	return byPath
}

// ID returns the ID of the sub-agent that a session's records call link, or "".
func (s *Subagents) ID(parent *session.Session, link string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A replay asks once for each call, which must not list the directories or search a long file each time.
	const leastPause, pausePerSearch = 50 * time.Millisecond, 4
	known := s.linked[parent.Path]
	finder, findsLate := s.storeOf(parent.Root()).(store.LateFinder)
	if findsLate && known.ids == nil {
		known.ids = finder.LateSubagents(store.UnitOf(parent))
		s.linked[parent.Path] = known
	}
	if known.ids[link] == "" && time.Now().After(known.freshUntil) {
		began := time.Now()
		s.relistOwner(parent)
		known = links{ids: map[string]string{}}
		for _, f := range append(s.below(parent), s.among(parent.Root())[parent.ID]...) {
			known.ids[f.link] = f.known.ID
		}
		known.freshUntil = time.Now().Add(max(leastPause, pausePerSearch*time.Since(began)))
		s.linked[parent.Path] = known
	}
	return known.ids[link]
}

// links are the IDs of a session's sub-agents by their links, as they were at a time.
type links struct {
	ids        map[string]string
	freshUntil time.Time
}

// Stamp returns a value that changes when a sub-agent's transcript does.
func (s *Subagents) Stamp(subagent *session.Session) store.Stamp {
	// A transcript that has gone has the zero stamp.
	stamp, _ := s.storeOf(subagent.Root()).Stamp(store.UnitOf(subagent))
	return stamp
}

// Faults returns the transcripts that could not be read so far, sorted by path.
func (s *Subagents) Faults() []store.Skip {
	s.mu.Lock()
	defer s.mu.Unlock()
	byPath := func(a, b store.Skip) int { return cmp.Compare(a.Path, b.Path) }
	return slices.SortedFunc(maps.Values(s.faults), byPath)
}

// Refresh takes in the transcripts that have appeared among the sessions of a parent's root since it was listed.
func (s *Subagents) Refresh(parent *session.Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.relistOwner(parent)
	root := parent.Root()
	if !s.namesParents(root) {
		return
	}
	if s.sessionFiles == nil {
		s.sessionFiles = map[string]bool{}
		for _, listed := range s.catalog.Sessions {
			s.sessionFiles[listed.Entry] = true
		}
	}
	s.among(root)
	found := s.storeOf(root).Find(root, &s.catalog.Set.Trust)
	s.takeSetAside(root, found)
	for _, unit := range found.Units {
		if s.isNewSubagent(root, unit) {
			s.takeAmong(root, unit)
		}
	}
}
