package catalog

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/repo"
)

// retentions say how long each home keeps a session. They are read on every run, and never cached.
type retentions struct {
	byRoot map[*roots.Root]store.Retentions
	// places are where a change could alter them.
	places []string
}

func readRetentions(set *roots.Set, agents agent.Registry, sessionFiles []*file, locator *repo.Locator) retentions {
	all := retentions{byRoot: map[*roots.Root]store.Retentions{}}
	for _, root := range set.Roots {
		if root.Excluded != "" {
			continue
		}
		projects := func() []string { return projectsOf(root, sessionFiles, locator) }
		all.byRoot[root] = agents.Named(root.Agent).Store().Retentions(root, projects, &set.Trust)
		all.places = append(all.places, all.byRoot[root].Places...)
	}
	return all
}

// projectsOf returns in order the directories that a root's sessions have run in, and their main
// checkouts. It leaves out those that are gone, or on a mount that does not answer.
func projectsOf(root *roots.Root, sessionFiles []*file, locator *repo.Locator) []string {
	recorded := map[string]bool{}
	for _, f := range sessionFiles {
		if f.root == root || slices.Contains(f.others, root) {
			recorded[f.known.Cwd] = true
		}
	}
	places := locator.Locate(slices.Collect(maps.Keys(recorded)))
	projects := map[string]bool{}
	for dir := range recorded {
		if place := places[dir]; place.State == repo.Present {
			projects[place.Path] = true
			projects[cmp.Or(place.Repo, place.Path)] = true
		}
	}
	return slices.Sorted(maps.Keys(projects))
}

// expiry returns when a file may be deleted. Homes can share their sessions, and the first to clean up then decides.
func (all retentions) expiry(f *file) session.Expiry {
	shortest := all.byRoot[f.root].In(f.known.Cwd)
	for _, root := range f.others {
		shortest = shorter(shortest, all.byRoot[root].In(f.known.Cwd))
	}
	if !f.mayExpire() {
		return session.Expiry{}
	}
	return shortest.ExpiryOf(f.updated(), time.Unix(0, f.known.Stamp.File.Modified))
}

// mayExpire is false for a symlink too, since the most that a clean-up could delete of that is the link.
func (f *file) mayExpire() bool { return !f.known.Spared && !f.Archived && f.Entry == f.Path }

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
