package logfile

import (
	"os"
	"path/filepath"
	"slices"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
)

// Retentions goes by the adapter's files of settings, and then by those of the projects.
func (s *Store) Retentions(root *roots.Root, projects func() []string, trust *roots.Trust) (all store.Retentions) {
	cleanup := s.Spec.Cleanup
	if cleanup == nil || root.Home == "" {
		return all
	}
	paths, dirs := settingsFiles(cleanup.Files, root.Home)
	defaults, _ := settingsFiles(cleanup.DefaultFiles, root.Home)
	read := newSettings(cleanup, defaults, paths[0], trust)
	all.Usual = read.retention(paths)
	all.Places = slices.Concat(defaults, paths, dirs)
	isManaged := all.Usual == nil || all.Usual.Fault != "" || all.Usual.File != paths[0]
	if cleanup.ProjectFiles == nil || isManaged && !cleanup.PerProject {
		return all
	}
	all.ByProject = map[string]*session.Retention{}
	for _, project := range projects() {
		own := projectFiles(cleanup, project)
		if own == nil {
			continue
		}
		all.Places = append(all.Places, own...)
		there := read.retention(slices.Concat(paths[:1], own, paths[1:]))
		switch {
		case cleanup.PerProject:
			all.ByProject[project] = there
		// A project's file that is broken stops only the clean-ups that run there.
		case there != nil && there.Fault == "" && there.Days < all.Usual.Days:
			all.Usual = there
		}
	}
	return all
}

// projectFiles returns in order the files of settings that a project has.
func projectFiles(cleanup *adapter.Cleanup, project string) (paths []string) {
	for _, name := range cleanup.ProjectFiles {
		if path := filepath.Join(project, name); files.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// settingsFiles returns in order the files that may hold the setting, and the directories in which more could appear.
func settingsFiles(globs []string, home string) (paths, dirs []string) {
	for _, glob := range globs {
		dir, name := filepath.Split(glob)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(home, dir)
		}
		if !adapter.HasWildcard(name) {
			paths = append(paths, filepath.Join(dir, name))
			continue
		}
		dirs = append(dirs, dir)
		entries, _ := os.ReadDir(dir) // Most machines have no such directory.
		for _, entry := range entries {
			if match(name, entry.Name()) {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths, dirs
}
