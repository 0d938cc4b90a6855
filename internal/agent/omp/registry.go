package omp

import (
	"os"
	"path/filepath"
	"strings"

	"ompkit/internal/files"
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
	seen := map[string]bool{}
	for _, o := range f.owners {
		account := o.account()
		if f.trust.Refuses(account.Dir) {
			continue
		}
		byDir := map[string]*roots.Root{}
		for _, state := range []string{o.settings(), o.xdg(f.Env.Get(stateHomeVar))} {
			if state == "" || seen[state] {
				continue
			}
			seen[state] = true
			for _, path := range f.readRegistry(filepath.Join(state, registryName)) {
				dir := filepath.Dir(path)
				if byDir[dir] == nil {
					byDir[dir] = &roots.Root{Provider: Name, Origin: "registry", Dir: files.Canonical(dir), Account: account}
					found = append(found, byDir[dir])
				}
				byDir[dir].Only = append(byDir[dir].Only, filepath.Base(path))
			}
		}
	}
	return found
}

// readRegistry returns the registered files that still exist. OMP never removes
// an entry, so one that leads nowhere is ordinary and is passed over.
func (f *finder) readRegistry(dir string) []string {
	dir, err := f.trust.Admit(dir)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		text, err := f.trust.ReadText(filepath.Join(dir, entry.Name()), maxRegistryEntry)
		if path := strings.TrimSpace(text); err == nil && filepath.IsAbs(path) && files.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
