package catalog

import (
	"slices"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
)

// The methods in this file find and read the transcripts for Subagents. Their caller holds its lock.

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
	found := s.storeOf(root).FindSubagents(root, store.UnitOf(owner), owner.ID, &s.catalog.Set.Trust)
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
		listed := s.catalog.origin.listed[root]
		s.takeSetAside(root, store.Found{Skipped: s.catalog.Skipped, Subagents: listed.Subagents})
	}
	return s.setAside[root]
}

func (s *Subagents) takeSetAside(root *roots.Root, found store.Found) {
	for _, unit := range found.Subagents {
		s.takeAmong(root, unit)
	}
	for _, skip := range found.Skipped {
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
	if known := s.read[unit.Entry]; known != nil && unit.Listed == nil {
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
	f.known = &record{Metadata: found.Metadata}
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
	spec := s.agents.Named(root.Agent).Adapter()
	return spec.Subagents.Parent != nil || spec.Database != nil
}

func (s *Subagents) storeOf(root *roots.Root) store.Store { return s.agents.Named(root.Agent).Store() }
