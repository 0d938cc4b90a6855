package catalog

import (
	"cmp"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
)

// indexes are the titles that agents keep apart from their sessions. They are
// read on every run, because a rename leaves the session's own file untouched.
type indexes struct {
	titles  map[*roots.Root]map[string]string
	skipped []store.Skip
}

func readIndexes(set *roots.Set, agents agent.Registry) indexes {
	all := indexes{titles: map[*roots.Root]map[string]string{}}
	for _, root := range set.Roots {
		if root.Excluded != "" {
			continue
		}
		titles, skip := agents.Named(root.Agent).Store().Titles(root, &set.Trust)
		all.titles[root] = titles
		if skip != nil {
			all.skipped = append(all.skipped, *skip)
		}
	}
	return all
}

// giveTitles gives each file the title that its index has for it, unless that is a prompt.
// An agent may fall back on the first prompt for a title, and not mark that.
func (all indexes) giveTitles(sessionFiles []*file, trust *roots.Trust, cached *cache) {
	giveListedTitles(sessionFiles, cached)
	var unchecked []*file
	for _, f := range sessionFiles {
		titles := all.titles[f.root]
		if f.Listed != nil || titles == nil && f.known.Cleared == "" {
			continue
		}
		f.indexed = titles[f.known.ID]
		if f.indexed != f.known.Cleared {
			unchecked = append(unchecked, f)
		}
	}

	if unchecked == nil {
		return
	}
	byID := map[session.Key][]*file{}
	for _, f := range sessionFiles {
		if all.titles[f.root] != nil {
			byID[f.key()] = append(byID[f.key()], f)
		}
	}
	inParallel(unchecked, func(f *file) {
		if f.indexed != "" && repeatsPrompt(f.indexed, lineage(f, byID), trust) {
			f.indexed = ""
		}
	})
	noteCleared(unchecked, cached)
}

// giveListedTitles gives each file the title that it was listed with, unless its store finds that to be a prompt.
func giveListedTitles(sessionFiles []*file, cached *cache) {
	unchecked := map[string][]*file{}
	for _, f := range sessionFiles {
		if f.Listed == nil {
			continue
		}
		f.indexed = f.Listed.Title
		if f.indexed != "" && f.indexed != f.known.Cleared {
			unchecked[f.Container] = append(unchecked[f.Container], f)
		}
	}
	for _, group := range unchecked {
		checker, checks := group[0].store.(store.TitleChecker)
		if !checks {
			continue
		}
		units := make([]store.Unit, len(group))
		for i, f := range group {
			units[i] = f.Unit
		}
		for i, isOwn := range checker.OwnTitles(units) {
			if !isOwn {
				group[i].indexed = ""
			}
		}
		noteCleared(group, cached)
	}
}

// noteCleared has the cache remember the titles of some files that have just been checked.
func noteCleared(checked []*file, cached *cache) {
	for _, f := range checked {
		if f.indexed != f.known.Cleared {
			f.known.Cleared = f.indexed
			cached.outdated.Store(true)
		}
	}
}

// lineage returns the files of a session and of those that it was forked from, any of which may have named it.
func lineage(f *file, byID map[session.Key][]*file) (related []*file) {
	seen := map[session.Key]bool{}
	next := f.key()
	for byID[next] != nil && !seen[next] {
		seen[next] = true
		group := byID[next]
		related = append(related, group...)
		for _, member := range group {
			next.ID = cmp.Or(member.known.ForkedFrom, next.ID)
		}
	}
	return related
}

// repeatsPrompt reports whether a title repeats the first prompt of any of the files.
// The cache never holds a prompt, so a file that was recalled from it is read again.
func repeatsPrompt(title string, related []*file, trust *roots.Trust) bool {
	for _, f := range related {
		found := f.known.Metadata
		if !found.KnowsFirstPrompt() {
			var err error
			if found, err = f.store.Read(f.Unit, f.known.Stamp, f.known.Searched, trust); err != nil {
				return true // A title that cannot be compared is not shown.
			}
		}
		if found.RepeatsFirstPrompt(title) {
			return true
		}
	}
	return false
}
