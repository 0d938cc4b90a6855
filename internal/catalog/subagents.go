package catalog

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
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
	found := s.below(parent)
	for _, root := range parent.Roots {
		found = append(found, s.among(root)[parent.ID]...)
	}
	children := merge(found)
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
	// A replay asks once for each call, which must not list the directories each time.
	const freshFor = 50 * time.Millisecond
	known := s.linked[parent.Path]
	if known.ids[link] == "" && time.Since(known.at) > freshFor {
		s.relistOwner(parent)
		known = links{ids: map[string]string{}}
		for _, f := range append(s.below(parent), s.among(parent.Root())[parent.ID]...) {
			known.ids[f.link] = f.known.ID
		}
		known.at = time.Now()
		s.linked[parent.Path] = known
	}
	return known.ids[link]
}

// links are the IDs of a session's sub-agents by their links, as they were at a time.
type links struct {
	ids map[string]string
	at  time.Time
}

// Stamp returns a value that changes when a sub-agent's transcript does.
func (s *Subagents) Stamp(subagent *session.Session) store.Stamp {
	stamp, _ := s.storeOf(subagent.Root()).Stamp(unitOf(subagent)) // A transcript that has gone has the zero stamp.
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
	s.takeSetAside(root, found.Skipped)
	for _, unit := range found.Units {
		if s.isNewSubagent(root, unit) {
			s.takeAmong(root, unit)
		}
	}
}

// isNewSubagent reports whether a unit among the sessions is a sub-agent's transcript that has not been read yet.
func (s *Subagents) isNewSubagent(root *roots.Root, unit store.Unit) bool {
	if s.sessionFiles[unit.Entry] || s.read[unit.Entry] != nil {
		return false
	}
	found, _ := s.storeOf(root).Read(unit, store.Stamp{}, store.Searched{}, &s.catalog.Set.Trust)
	// A file that has no ID yet may be half written, so the next call looks at it again.
	s.sessionFiles[unit.Entry] = found.ID != ""
	return found.Subagent
}

// below returns the transcripts that a session has started, out of those in its own directory or,
// for a sub-agent, in the one that it was last found in.
func (s *Subagents) below(parent *session.Session) []*file {
	found := s.listOwnDirectory(parent)
	if owner := s.owners[parent.Path]; owner != nil {
		found = slices.Concat(found, s.listed[owner.Path])
	}
	return slices.DeleteFunc(slices.Clone(found), func(f *file) bool { return f.parent != parent.ID })
}

// listOwnDirectory returns the transcripts in a session's own directory. Each is the
// session's own sub-agent, unless it names another of them as its parent.
func (s *Subagents) listOwnDirectory(owner *session.Session) (all []*file) {
	root := owner.Root()
	found := s.storeOf(root).FindSubagents(root, unitOf(owner), &s.catalog.Set.Trust)
	for _, skip := range found.Skipped {
		if skip.IsFault() {
			s.faults[skip.Path] = skip
		}
	}
	ids := map[string]bool{}
	for _, unit := range found.Units {
		if f := s.readOnce(root, unit); f != nil {
			all = append(all, f)
			ids[f.known.ID] = true
			s.owners[f.Path] = owner
		}
	}
	for _, f := range all {
		if !ids[f.parent] || f.parent == f.known.ID {
			f.parent = owner.ID
		}
	}
	if all != nil {
		s.listed[owner.Path] = all
	}
	return all
}

// relistOwner looks again at the directory that a sub-agent was found in, where its own sub-agents may appear.
func (s *Subagents) relistOwner(subagent *session.Session) {
	if owner := s.owners[subagent.Path]; owner != nil {
		s.listOwnDirectory(owner)
	}
}

// among returns by their parent's ID the transcripts that lie among a root's sessions.
func (s *Subagents) among(root *roots.Root) map[string][]*file {
	if s.setAside[root] == nil && s.namesParents(root) {
		s.setAside[root] = map[string][]*file{}
		s.takeSetAside(root, s.catalog.Skipped)
	}
	return s.setAside[root]
}

func (s *Subagents) takeSetAside(root *roots.Root, skipped []store.Skip) {
	for _, skip := range skipped {
		if skip.Kind != store.Subagent || skip.Root != root || !adapter.IsJSONL(skip.Path) {
			continue
		}
		if path, err := s.catalog.Set.Trust.Admit(skip.Path); err == nil {
			s.takeAmong(root, store.Unit{Path: path, Entry: skip.Path, Archived: skip.Archived})
		}
	}
}

func (s *Subagents) takeAmong(root *roots.Root, unit store.Unit) {
	if s.read[unit.Entry] != nil {
		return
	}
	if f := s.readOnce(root, unit); f != nil {
		s.read[unit.Entry] = f // It must not be taken a second time.
		s.setAside[root][f.parent] = append(s.setAside[root][f.parent], f)
	}
}

// readOnce returns a transcript, or nil if it names no sub-agent. That is no fault, as it may have just been made.
func (s *Subagents) readOnce(root *roots.Root, unit store.Unit) *file {
	if known := s.read[unit.Entry]; known != nil {
		return known
	}
	from := s.storeOf(root)
	found, err := from.ReadSubagent(unit, &s.catalog.Set.Trust)
	if err != nil && !files.Missing(err) {
		s.faults[unit.Entry] = store.Skip{Root: root, Path: unit.Entry, Reason: files.Cause(err)}
	}
	if err != nil || found.ID == "" {
		return nil
	}
	f := &file{Unit: unit, store: from, root: root, parent: found.Parent, link: found.Link}
	f.known.Metadata = found.Metadata
	f.known.Stamp, _ = from.Stamp(unit) // The stamp only dates a transcript whose records have no time.
	// The side file of a transcript that is being written may be yet to come, so that is read again next time.
	const sideFileFollowsWithin = 10 * time.Second
	age := time.Since(time.UnixMilli(f.known.Stamp.File.ModifiedMillis()))
	if !found.LacksSide || age > sideFileFollowsWithin {
		s.read[unit.Entry] = f
	}
	return f
}

// namesParents reports whether a root's agent keeps transcripts among its sessions that say whose they are.
func (s *Subagents) namesParents(root *roots.Root) bool {
	return s.agents.Named(root.Agent).Adapter().Subagents.Parent != nil
}

func (s *Subagents) storeOf(root *roots.Root) store.Store { return s.agents.Named(root.Agent).Store() }

func unitOf(s *session.Session) store.Unit {
	return store.Unit{Path: s.Path, Entry: s.Entry, Archived: s.Archived}
}
