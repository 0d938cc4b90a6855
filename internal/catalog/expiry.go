package catalog

import (
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// retentions say how long each home keeps a session. They are read on every run, and never cached.
type retentions struct {
	byRoot map[*roots.Root]*session.Retention
	// places are where a change could alter them.
	places []string
}

func readRetentions(set *roots.Set, agents agent.Registry) retentions {
	all := retentions{byRoot: map[*roots.Root]*session.Retention{}}
	for _, root := range set.Roots {
		if root.Excluded != "" {
			continue
		}
		retention, places := agents.Named(root.Agent).Store().Retention(root, &set.Trust)
		all.byRoot[root] = retention
		all.places = append(all.places, places...)
	}
	return all
}

// expiry returns when a file may be deleted. Homes can share their sessions, and the first to clean up then decides.
func (all retentions) expiry(f *file) session.Expiry {
	shortest := all.byRoot[f.root]
	for _, root := range f.others {
		shortest = shorter(shortest, all.byRoot[root])
	}
	// The most that a clean-up could delete of a symlink is the link.
	if shortest == nil || f.known.Spared || f.Archived || f.Entry != f.Path {
		return session.Expiry{}
	}
	return shortest.ExpiryAfter(time.Unix(0, f.known.Stamp.File.Modified))
}

// shorter returns the retention with the shorter period, of those that are known. Either may be nil.
func shorter(a, b *session.Retention) *session.Retention {
	switch {
	case a == nil:
		return b
	case b == nil || b.Fault != "":
		return a
	case a.Fault != "" || b.Days < a.Days:
		return b
	}
	return a
}
