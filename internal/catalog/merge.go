package catalog

import (
	"cmp"
	"slices"
	"time"

	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// merge makes one session of each file and the files that it supersedes. Any others that share an
// ID stay apart, so that the ID is ambiguous instead of leading to either. It empties the list.
func merge(all []*file, expiry func(*file) session.Expiry) []*session.Session {
	// Few files share an ID, so only those get a list.
	firstWithID := make(map[string]*file, len(all))
	sharing := map[string][]*file{}
	for _, f := range all {
		id := f.known.ID
		switch first := firstWithID[id]; {
		case first == nil:
			firstWithID[id] = f
		case sharing[id] == nil:
			sharing[id] = []*file{first, f}
		default:
			sharing[id] = append(sharing[id], f)
		}
	}

	sessions := make([]*session.Session, 0, len(all))
	for i, f := range all {
		all[i] = nil
		group := sharing[f.known.ID]
		if slices.ContainsFunc(group, func(other *file) bool { return supersedes(other, f) }) {
			continue
		}
		s := newSession(f)
		s.Expiry = expiry(f)
		for _, earlier := range group {
			if supersedes(f, earlier) {
				s.Aliases = append(s.Aliases, earlier.Path)
				created := earlier.created()
				if created.Before(s.Created) {
					s.Created = created
				}
			}
		}
		sessions = append(sessions, s)
	}
	return sessions
}

// supersedes reports whether a continues b, or is the plain form of it.
func supersedes(a, b *file) bool {
	return a != b && a.key() == b.key() && a.store.Supersedes(a.Unit, b.Unit)
}

func newSession(f *file) *session.Session {
	return &session.Session{
		Agent:          f.root.Agent,
		ID:             f.known.ID,
		Title:          cmp.Or(f.indexed, f.known.Title),
		Recorded:       f.known.Recorded,
		Created:        f.created(),
		Updated:        f.updated(),
		Size:           f.size(),
		Revision:       f.known.Stamp.Revision(),
		MustBeRestored: f.Archived && !f.known.OpensArchived,
		Archived:       f.Archived,
		Empty:          f.known.Empty,
		Headless:       f.known.Headless,
		Parent:         f.parent,
		Link:           f.link,
		Path:           f.Path,
		Entry:          f.Entry,
		Container:      f.Container,
		Roots:          append([]*roots.Root{f.root}, f.others...),
	}
}

// size is 0 for a unit that shares its file.
func (f *file) size() int64 {
	if f.Container != "" {
		return 0
	}
	return f.known.Stamp.File.Size
}

func (f *file) updated() time.Time {
	return time.UnixMilli(cmp.Or(f.known.Updated, f.known.Created, f.known.Stamp.File.ModifiedMillis()))
}

func (f *file) created() time.Time {
	return time.UnixMilli(cmp.Or(f.known.Created, f.known.Updated, f.known.Stamp.File.ModifiedMillis()))
}
