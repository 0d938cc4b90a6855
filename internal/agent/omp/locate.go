package omp

import (
	"cmp"
	"path/filepath"
	"slices"

	"ompkit/internal/roots"
	"ompkit/internal/sys/files"
)

// Locate returns every place where OMP keeps sessions, and not only the one that it would pick now.
func (a Agent) Locate(search roots.Search, trust roots.Trust) []*roots.Root {
	f := &finder{Agent: a, Search: search, trust: trust, active: activeLayout(search.Env)}
	// Homes come first: a flat directory or a registry entry may point into one.
	f.findHomes()
	f.findFlat()
	f.findRegistered()
	return f.found
}

// finder collects the roots of one search, and the accounts that it has met on the way.
type finder struct {
	Agent
	roots.Search
	trust  roots.Trust
	active layout

	found  []*roots.Root
	owners []owner
}

// owner is an account that can have sessions outside its own root.
type owner struct {
	layout
	name string
}

func (f *finder) findHomes() {
	standard := defaultLayout(f.Env)
	f.addHome(standard, roots.DefaultProfile, roots.FromDefault)
	f.addProfiles(standard.base(), standard, roots.FromProfile, f.addHome)

	current := f.active.withAgentDir("")
	if current.configDir != defaultConfigDir {
		f.addHome(current, roots.DefaultProfile, "$"+configDirVar)
		f.addProfiles(current.base(), current, "$"+configDirVar, f.addHome)
		if f.trust.Refuses(files.Canonical(current.base())) {
			current = standard // The roots that follow would otherwise be refused along with that directory.
		}
	}
	if xdg := current.xdgData(); xdg != "" {
		f.addXDG(current, roots.DefaultProfile, "$"+dataHomeVar)
		f.addProfiles(xdg, current, "$"+dataHomeVar, f.addXDG)
	}
	for _, configured := range f.Configured {
		if configured.Home != "" {
			name := cmp.Or(configured.Name, roots.DefaultProfile)
			f.addHome(standard.withAgentDir(configured.Home), name, roots.FromConfig)
		}
	}
	if f.active.agentDir != "" {
		f.addHome(current.withAgentDir(f.active.agentDir), roots.DefaultProfile, "$"+agentDirVar)
	}
}

func (f *finder) addProfiles(base string, l layout, origin string, add func(l layout, name, origin string)) {
	if f.trust.Refuses(files.Canonical(base)) {
		return
	}
	names, err := profilesIn(base)
	if err != nil {
		root := f.addExcluded(filepath.Join(base, "profiles"), origin, files.Cause(err))
		root.Unreadable = true
	}
	for _, name := range names {
		if name == roots.DefaultProfile || !validProfile.MatchString(name) {
			f.addExcluded(filepath.Join(base, "profiles", name), origin, "not a name that OMP accepts for a profile")
			continue
		}
		add(l.withProfile(name), name, origin)
	}
}

func (f *finder) addHome(l layout, name, origin string) {
	f.found = append(f.found, f.HomeRoot(l.settingsDir(), name, origin, l.accountAtHome()))
	f.owners = append(f.owners, owner{l, name})
}

func (f *finder) addXDG(l layout, name, origin string) {
	if dir := l.xdgData(); dir != "" {
		f.found = append(f.found, f.HomeRoot(dir, name, origin, l.account()))
		f.owners = append(f.owners, owner{l, name})
	}
}

func (f *finder) addExcluded(dir, origin, reason string) *roots.Root {
	root := &roots.Root{Agent: Name, Origin: origin, Dir: files.Canonical(dir), Excluded: reason}
	f.found = append(f.found, root)
	return root
}

func (f *finder) findFlat() {
	standard := defaultLayout(f.Env)
	for _, configured := range f.Configured {
		if configured.SessionDir != "" {
			root := f.addFlat(configured.SessionDir, roots.FromConfig, standard)
			root.Profile = configured.Name
			root.Unowned = true
		}
	}
	if dir := f.Env.Get(sessionDirVar); dir != "" {
		// The variables were set together, unless a registry knows better.
		root := f.addFlat(f.Env.Abs(dir), "$"+sessionDirVar, f.active)
		root.Unowned = true
	}
	if f.Selector.SessionDir != "" {
		f.addSelected()
	}
}

// addSelected adds the directory of --session-dir, for the owner that the other selectors name.
func (f *finder) addSelected() {
	selector := f.Selector
	owners := f.owners
	switch {
	case selector.Accounts != nil: // The shim selects this way, and its profile need not exist yet.
		owners = []owner{{f.active, f.active.profile}}
	case selector.Profile == "":
		root := f.addFlat(selector.SessionDir, roots.FromFlag, defaultLayout(f.Env))
		root.Unowned = true
		return
	}
	admitted := func(o owner) bool { return selector.AdmitsOwner(o.name, o.account()) }
	if i := slices.IndexFunc(owners, admitted); i >= 0 {
		f.addFlat(selector.SessionDir, roots.FromFlag, owners[i].layout)
	}
}

func (f *finder) addFlat(dir, origin string, l layout) *roots.Root {
	root := &roots.Root{Agent: Name, Origin: origin, Dir: files.Canonical(dir), Account: l.account()}
	f.found = append(f.found, root)
	return root
}
