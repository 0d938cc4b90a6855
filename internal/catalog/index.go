package catalog

import (
	"cmp"
	"path/filepath"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/store/logfile"
	"ompkit/internal/sys/files"
)

// indexes are the titles that agents keep apart from their sessions. They are
// read on every run, because a rename leaves the session's own file untouched.
type indexes struct {
	titles  map[*roots.Root]map[string]string
	skipped []Skip
}

func readIndexes(set *roots.Set, agents map[string]agent.Agent) indexes {
	all := indexes{titles: map[*roots.Root]map[string]string{}}
	for _, root := range set.Roots {
		index := agents[root.Agent].Adapter().TitleIndex
		if index == nil || root.Home == "" || root.Excluded != "" {
			continue
		}
		entry := filepath.Join(root.Home, index.File)
		path, err := set.Trust.Admit(entry)
		if err == nil {
			all.titles[root], err = logfile.ReadTitles(index, path)
		}
		if err != nil && !files.Missing(err) {
			all.skipped = append(all.skipped, Skip{Root: root, Path: entry, Reason: files.Cause(err)})
		}
	}
	return all
}

// giveTitles gives each file the title that its index has for it, unless that is a prompt.
// An agent may fall back on the first prompt for a title, and not mark that.
func (all indexes) giveTitles(whole []*file, trust roots.Trust, memory *cache) {
	byID := map[identity][]*file{}
	var unchecked []*file
	for _, f := range whole {
		spec := f.agent.Adapter()
		if spec.TitleIndex == nil {
			continue
		}
		byID[f.identity()] = append(byID[f.identity()], f)
		f.indexed = logfile.WithoutPrompt(&spec.Metadata, all.titles[f.via][f.known.ID])
		if f.indexed != f.known.Cleared {
			unchecked = append(unchecked, f)
		}
	}

	inParallel(unchecked, trust, func(f *file, reader *logfile.Reader) {
		if f.indexed != "" && repeatsPrompt(f.indexed, lineage(f, byID), reader) {
			f.indexed = ""
		}
	})
	for _, f := range unchecked {
		if f.indexed != f.known.Cleared {
			f.known.Cleared = f.indexed
			memory.outdated.Store(true)
		}
	}
}

// lineage returns the files of a session and of those that it was forked from, any of which may have named it.
func lineage(f *file, byID map[identity][]*file) (related []*file) {
	seen := map[identity]bool{}
	for next := f.identity(); byID[next] != nil && !seen[next]; {
		seen[next] = true
		group := byID[next]
		related = append(related, group...)
		for _, member := range group {
			next.id = cmp.Or(member.known.Parent, next.id)
		}
	}
	return related
}

func repeatsPrompt(title string, related []*file, reader *logfile.Reader) bool {
	for _, f := range related {
		found := f.known.Metadata
		if !found.KnowsFirstPrompt() {
			var err error
			if found, err = reader.Read(f.agent, f.entry, ""); err != nil {
				return true // What cannot be compared is not shown.
			}
		}
		if found.RepeatsFirstPrompt(title) {
			return true
		}
	}
	return false
}
