package omp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/repo"
	"ompkit/internal/roots"
)

const (
	registryName     = "custom-session-files"
	maxRegistryEntry = 8 << 10
)

// registered returns a root for each directory that an account's registry
// points into. An entry adds its one file, and says whose it is.
func (f *finder) registered() []*roots.Root {
	var found []*roots.Root
	var dirs []string
	seen := map[string]bool{}
	for _, o := range f.owners {
		account := o.account()
		byDir := map[string]*roots.Root{}
		for _, state := range []string{o.settings(), o.xdg(f.Env.Get(stateHomeVar))} {
			if state == "" || seen[state] || f.trust.Refuses(account.Dir) {
				continue
			}
			seen[state] = true
			for _, path := range f.readRegistry(filepath.Join(state, registryName)) {
				dir := filepath.Dir(path)
				if byDir[dir] == nil {
					byDir[dir] = &roots.Root{Provider: Name, Origin: "registry", Dir: dir, Account: account}
					found, dirs = append(found, byDir[dir]), append(dirs, dir)
				}
				byDir[dir].Only = append(byDir[dir].Only, filepath.Base(path))
			}
		}
	}

	// OMP never removes an entry, so one may lead nowhere, or to a mount that has died.
	places := (&repo.Locator{Lstat: os.Lstat, ReadText: f.trust.ReadText}).Locate(dirs)
	return slices.DeleteFunc(found, func(root *roots.Root) bool {
		place := places[root.Dir]
		if root.Dir = place.Path; place.State == repo.Unknown {
			root.Excluded = "the directory cannot be reached"
		}
		return place.State == repo.Missing
	})
}

func (f *finder) readRegistry(dir string) []string {
	dir, err := f.trust.Admit(dir)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		text, err := f.trust.ReadText(filepath.Join(dir, entry.Name()), maxRegistryEntry)
		if path := strings.TrimSpace(text); err == nil && filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
