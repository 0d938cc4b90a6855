package local

import (
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/launch/records"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/repo"
)

// Stores returns where the records of launches in a repository, or in none, are kept.
func (m *Machine) Stores(repository string) records.Stores {
	if repository == "" || m.Roots.Trust.Refuses(repository) {
		return records.Stores{m.Env.StateDir()}
	}
	return records.Stores{filepath.Join(repository, files.ProjectDir), m.Env.StateDir()}
}

// Records returns this repository's launch records and those that are in none. With everywhere,
// it adds those of each repository that has a session, which spares keeping a list of repositories.
func (m *Machine) Records(everywhere bool) ([]records.Record, []records.Skip) {
	places := []*repo.Place{m.Place(m.Env.Dir)}
	if everywhere {
		rows, _ := m.Rank(m.Selected(), m.Env.Dir)
		for _, row := range rows {
			places = append(places, row.Place)
		}
	}
	repositories := map[string]bool{}
	for _, place := range places {
		repositories[place.Repo] = true
		// Where the git directory lies apart, a linked worktree takes that for the main checkout.
		repositories[strings.TrimSuffix(place.GitDir, "/.git")] = true
	}
	var known records.Stores
	for repository := range repositories {
		known = append(known, m.Stores(repository)...)
	}
	slices.Sort(known)
	return slices.Compact(known).List()
}

// Listed returns some records with how their launches stand, and if asked with the titles of their sessions.
func (m *Machine) Listed(all []records.Record, withTitles bool) []records.Listed {
	titles := map[session.Key]*string{}
	if withTitles && slices.ContainsFunc(all, func(r records.Record) bool { return r.HostSessionID != "" }) {
		for _, s := range m.Catalog().Sessions {
			for _, root := range s.Roots {
				titles[session.Key{Agent: s.Agent, Root: root.Dir, ID: s.ID}] = &s.Title
			}
		}
	}
	listed := make([]records.Listed, len(all))
	for i := range all {
		listed[i] = all[i].Listed()
		listed[i].Title = titles[all[i].Key()]
	}
	return listed
}
