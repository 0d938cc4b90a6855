package omp

import (
	"os"
	"path/filepath"
	"strings"

	"ompkit/internal/roots"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/repo"
)

const (
	fromRegistry     = "registry"
	registryName     = "custom-session-files"
	maxRegistryEntry = 8 << 10
)

// findRegistered adds a root for each directory that an account's registry
// points into. An entry adds its one file, and says whose it is.
func (f *finder) findRegistered() {
	registered := f.registeredRoots()
	var dirs []string
	for _, root := range registered {
		dirs = append(dirs, root.Dir)
	}

	// OMP never removes an entry, so one may lead nowhere, or to a mount that has died.
	locator := &repo.Locator{Lstat: os.Lstat, ReadText: f.trust.ReadText}
	places := locator.Locate(dirs)
	for _, root := range registered {
		place := places[root.Dir]
		root.Dir = place.Path
		if place.State == repo.Unknown {
			root.Excluded = "the directory cannot be reached"
			root.Unreadable = true
		}
		if place.State != repo.Missing {
			f.found = append(f.found, root)
		}
	}
}

// registeredRoots returns a root for each account and each directory that its registries name, which need not exist.
// A registry that cannot be listed is added at once, as an excluded root.
func (f *finder) registeredRoots() (found []*roots.Root) {
	seen := map[string]bool{}
	for _, o := range f.owners {
		account := o.account()
		byDir := map[string]*roots.Root{}
		for _, state := range []string{o.settingsDir(), o.xdg(f.Env.Get(stateHomeVar))} {
			if state == "" || seen[state] || f.trust.Refuses(account.Dir) {
				continue
			}
			seen[state] = true
			registry := filepath.Join(state, registryName)
			paths, err := f.readRegistry(registry)
			if err != nil {
				root := f.addExcluded(registry, fromRegistry, files.Cause(err))
				root.Account = account
				root.Unreadable = true
			}
			for _, path := range paths {
				dir := filepath.Dir(path)
				if byDir[dir] == nil {
					byDir[dir] = &roots.Root{Agent: Name, Origin: fromRegistry, Dir: dir, Account: account}
					found = append(found, byDir[dir])
				}
				byDir[dir].Only = append(byDir[dir].Only, filepath.Base(path))
			}
		}
	}
	return found
}

// readRegistry returns the files that a registry names.
// It fails only for a registry that is there and cannot be listed.
func (f *finder) readRegistry(dir string) (paths []string, err error) {
	dir = files.Canonical(dir)
	if !files.Exists(dir) || f.trust.Refuses(dir) {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		text, err := f.trust.ReadText(filepath.Join(dir, entry.Name()), maxRegistryEntry)
		if path := strings.TrimSpace(text); err == nil && filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	if files.Missing(err) {
		return nil, nil
	}
	return paths, err
}
