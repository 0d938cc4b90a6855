package omp

import (
	"cmp"
	"slices"
	"strings"

	"ompkit/internal/roots"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Destination is where OMP would put a session by the selectors and the caller's variables. No .env file counts.
func (a Agent) Destination(set *roots.Set) (*roots.Root, error) {
	if set.Selector.Root != "" {
		return set.Only(Name)
	}
	env, passedOver := set.EnvOf(Name)
	root, err := a.homeDestination(set, env)
	if err != nil {
		return nil, err
	}
	root.Why = cmp.Or(root.Why, passedOver)
	if flat := flatDestination(set, env, root); flat != nil {
		return flat, nil
	}
	return root, nil
}

// flatDestination returns the session directory that the selector names, or else the environment, or nil.
// It has the account of home, unless another account owns the directory and the user has named none.
func flatDestination(set *roots.Set, env environ.Env, home *roots.Root) *roots.Root {
	flat := &roots.Root{
		Agent:      Name,
		Origin:     roots.FromFlag,
		Dir:        set.Selector.SessionDir,
		Account:    home.Account,
		ByVariable: home.ByVariable,
		Why:        home.Why,
	}
	if dir := env.Get(sessionDirVar); flat.Dir == "" && dir != "" {
		flat.Origin = "$" + sessionDirVar
		flat.Dir = env.Canonical(dir)
		flat.ByVariable = true
		flat.Why = strings.TrimPrefix(home.Why+" and from "+flat.Origin, " and ")
	}
	if flat.Dir == "" {
		return nil
	}
	// The sessions that are in the directory already would otherwise change accounts.
	owned := func(known *roots.Root) bool {
		return known.Agent == Name && known.Dir == flat.Dir && known.Home == "" && known.Only == nil && !known.Unowned
	}
	accountWasNamed := set.Selector.Profile != "" || home.ByVariable
	if i := slices.IndexFunc(set.Roots, owned); i >= 0 && !accountWasNamed {
		flat.Account = set.Roots[i].Account
	}
	return flat
}

// homeDestination returns the root of the profile that the selector names, or else the environment.
func (a Agent) homeDestination(set *roots.Set, env environ.Env) (*roots.Root, error) {
	l := activeLayout(env)
	selected := set.Selector.Profile
	if selected != "" {
		l = l.withProfile(strings.ToLower(selected))
	}
	configured := func(known *roots.Root) bool {
		return known.Agent == Name && known.Origin == roots.FromConfig && strings.EqualFold(known.Profile, selected)
	}
	if selected != "" && l.hasNamedProfile() {
		i := slices.IndexFunc(set.Roots, configured)
		if i >= 0 && !files.Exists(l.settingsDir()) {
			return new(*set.Roots[i]), nil
		}
	}

	root := a.HomeRoot(cmp.Or(l.xdgData(), l.settingsDir()), l.profile, roots.FromProfile, l.account())
	root.Why = whyChosen(l, selected != "")
	root.ByVariable = root.Why != ""
	if l.configDir != defaultConfigDir {
		root.Origin = "$" + configDirVar
	}
	same := func(known *roots.Root) bool { return known.Agent == Name && known.Home == root.Home }
	if i := slices.IndexFunc(set.Roots, same); i >= 0 {
		root.Origin = set.Roots[i].Origin
		root.Profile = set.Roots[i].Profile
	} else if !validProfile.MatchString(l.profile) {
		name := cmp.Or(selected, l.profile)
		return nil, exit.Errorf(exit.Usage, "%q is not a name that OMP accepts for a profile", name)
	}
	return root, nil
}

// whyChosen names the variable that has chosen another account than the default one, or returns "".
func whyChosen(l layout, profileWasSelected bool) string {
	switch {
	case l.hasNamedProfile() && !profileWasSelected && l.env.Get(profileVar) != "":
		return "from $" + profileVar
	case l.hasNamedProfile() && !profileWasSelected:
		return "from $" + oldProfileVar
	case l.hasOwnAgentDir():
		return "from $" + agentDirVar
	case l.configDir != defaultConfigDir:
		return "from $" + configDirVar
	}
	return ""
}
