package catalog

import (
	"cmp"
	"slices"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// merge makes one session of the files that are one. Any others that share an
// ID stay apart, so that the ID is ambiguous instead of leading to either.
func merge(all []*file) []*session.Session {
	sharing := make(map[identity][]*file, len(all))
	for _, f := range all {
		sharing[f.identity()] = append(sharing[f.identity()], f)
	}

	sessions := make([]*session.Session, 0, len(all))
	for _, f := range all {
		group := sharing[f.identity()]
		if slices.ContainsFunc(group, func(other *file) bool { return supersedes(other, f) }) {
			continue
		}
		s := newSession(f)
		for _, earlier := range group {
			if supersedes(f, earlier) {
				s.Aliases = append(s.Aliases, earlier.path)
				if created := earlier.created(); created.Before(s.Created) {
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
	if a == b {
		return false
	}
	if order := cmp.Compare(a.agent.Generation(a.entry), b.agent.Generation(b.entry)); order != 0 {
		return order > 0
	}
	return adapter.IsPlainFormOf(a.entry, b.entry)
}

func newSession(f *file) *session.Session {
	return &session.Session{
		Agent:    f.via.Agent,
		ID:       f.known.ID,
		Title:    cmp.Or(f.indexed, f.known.Title),
		Cwd:      f.known.Cwd,
		Created:  f.created(),
		Updated:  time.UnixMilli(cmp.Or(f.known.Updated, f.known.Created, f.known.Stamp.ModifiedMillis())),
		Archived: f.archived,

		ContinuedIn: f.known.ContinuedIn,

		Path:  f.path,
		Entry: f.entry,
		Roots: append([]*roots.Root{f.via}, f.others...),
	}
}

func (f *file) created() time.Time {
	return time.UnixMilli(cmp.Or(f.known.Created, f.known.Updated, f.known.Stamp.ModifiedMillis()))
}
