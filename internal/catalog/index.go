package catalog

import (
	"path/filepath"

	"ompkit/internal/agent"
	"ompkit/internal/files"
	"ompkit/internal/metadata"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// indexes are the titles that agents keep apart from their sessions. They are
// never cached, because a rename leaves the session's own file untouched.
type indexes struct {
	titles  map[*roots.Root]map[string]string
	skipped []Skip
}

func readIndexes(set *roots.Set, agents map[string]agent.Agent) indexes {
	all := indexes{titles: map[*roots.Root]map[string]string{}}
	for _, root := range set.Roots {
		index := agents[root.Provider].Adapter().TitleIndex
		if index == nil || root.Home == "" || root.Excluded != "" {
			continue
		}
		entry := filepath.Join(root.Home, index.File)
		path, err := set.Trust.Admit(entry)
		if err == nil {
			all.titles[root], err = metadata.ReadTitles(index, path)
		}
		if err != nil && !files.Missing(err) {
			all.skipped = append(all.skipped, Skip{Root: root, Path: entry, Reason: files.Cause(err)})
		}
	}
	return all
}

func (all indexes) apply(s *session.Session) {
	if title := all.titles[s.Root()][s.ID]; title != "" {
		s.Title = title
	}
}
