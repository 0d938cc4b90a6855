package resolve

import (
	"slices"
	"strings"
	"sync"

	"ompkit/internal/session"
)

// index finds sessions by the start of a key, so that resolving a whole
// listing does not take time in the square of its length.
type index []indexEntry

type indexEntry struct {
	key     string
	session *session.Session
}

func newIndex(sessions []*session.Session, key func(*session.Session) string) index {
	entries := make(index, len(sessions))
	for i, s := range sessions {
		entries[i] = indexEntry{key(s), s}
	}
	slices.SortFunc(entries, func(a, b indexEntry) int { return strings.Compare(a.key, b.key) })
	return entries
}

func (entries index) startingWith(prefix string) (found []*session.Session) {
	compareKey := func(e indexEntry, prefix string) int { return strings.Compare(e.key, prefix) }
	i, _ := slices.BinarySearchFunc(entries, prefix, compareKey)
	for ; i < len(entries) && strings.HasPrefix(entries[i].key, prefix); i++ {
		found = append(found, entries[i].session)
	}
	return found
}

// indexes are built when they are first needed.
type indexes struct {
	byStart, byEnd, byName index
	sharingID              map[string][]*session.Session
	// groupOnce is there because a reader in the background calls SameID.
	groupOnce   sync.Once
	askedBefore bool
	byFile      map[string][]*session.Session
}

func (r *Resolver) startingWith(id string) []*session.Session {
	if r.byStart == nil {
		r.byStart = newIndex(r.Catalog.Sessions, func(s *session.Session) string { return session.Fold(s.ID) })
	}
	return r.byStart.startingWith(session.Fold(id))
}

// withAffix returns the sessions whose ID begins or ends with id.
func (r *Resolver) withAffix(id string) []*session.Session {
	// Most runs have one reference, for which sorting costs more than it saves.
	if !r.askedBefore {
		r.askedBefore = true
		id = session.Fold(id)
		return slices.DeleteFunc(slices.Clone(r.Catalog.Sessions), func(s *session.Session) bool {
			return !strings.HasPrefix(session.Fold(s.ID), id) && !strings.HasSuffix(session.Fold(s.ID), id)
		})
	}
	if r.byEnd == nil {
		r.byEnd = newIndex(r.Catalog.Sessions, func(s *session.Session) string { return reversed(s.ID) })
	}
	ending := slices.DeleteFunc(r.byEnd.startingWith(reversed(id)), func(s *session.Session) bool {
		return strings.EqualFold(s.ID[:len(id)], id) // The search by start finds this session too.
	})
	return append(r.startingWith(id), ending...)
}

// reversed returns the folded ID backwards, so that an index can find it by its end.
func reversed(id string) string {
	key := []byte(session.Fold(id))
	slices.Reverse(key)
	return string(key)
}

// SameID returns the agent's other sessions that have this one's ID.
func (r *Resolver) SameID(s *session.Session) []*session.Session {
	r.groupOnce.Do(func() { r.sharingID = groupByID(r.Catalog.Sessions) })
	return slices.DeleteFunc(slices.Clone(r.sharingID[session.Fold(s.ID)]), func(other *session.Session) bool {
		return other.Path == s.Path || other.Agent != s.Agent
	})
}

// groupByID returns the sessions by their folded ID.
func groupByID(sessions []*session.Session) map[string][]*session.Session {
	byID := make(map[string][]*session.Session, len(sessions))
	for i, s := range sessions {
		id := session.Fold(s.ID)
		if byID[id] == nil {
			byID[id] = sessions[i : i+1 : i+1] // Nearly every ID has one session, which then needs no list of its own.
		} else {
			byID[id] = append(byID[id], s)
		}
	}
	return byID
}

// Lookalikes returns the agent's other sessions whose ID, or the ID in whose
// file name, begins with this one's. The agent might take it for one of them.
func (r *Resolver) Lookalikes(s *session.Session) []*session.Session {
	if r.byName == nil {
		r.byName = newIndex(r.Catalog.Sessions, func(s *session.Session) string {
			return session.Fold(r.Agents.Named(s.Agent).Adapter().Files.ProposedID(s.Entry))
		})
	}
	byID := r.startingWith(s.ID)
	byName := r.byName.startingWith(session.Fold(s.ID))
	return slices.DeleteFunc(append(byID, byName...), func(other *session.Session) bool {
		return other.Agent != s.Agent || other.Path == s.Path
	})
}

// withFile returns the sessions that have a canonical path as their file, their container or an alias.
func (r *Resolver) withFile(path string) []*session.Session {
	if r.byFile == nil {
		r.byFile = make(map[string][]*session.Session, len(r.Catalog.Sessions))
		for _, s := range r.Catalog.Sessions {
			for _, file := range append([]string{s.Path}, s.Aliases...) {
				r.byFile[file] = append(r.byFile[file], s)
			}
			if s.Container != "" {
				r.byFile[s.Container] = append(r.byFile[s.Container], s)
			}
		}
	}
	return r.byFile[path]
}
