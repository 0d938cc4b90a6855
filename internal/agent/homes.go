package agent

import (
	"cmp"
	"path/filepath"

	"ompkit/internal/roots"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Distrust adds nothing to what the user has configured.
func (Plain) Distrust(roots.Search) roots.Distrust { return roots.Distrust{} }

// Sharing returns what the adapter says of its home's variable.
func (p Plain) Sharing() roots.Sharing {
	home := &p.Spec.Home
	return roots.Sharing{Variable: home.Env, Signs: home.Signs, Yields: home.EnvIsShared && home.Signs == nil}
}

// Locate returns the default home, the configured ones, and the environment's home and session directory.
func (p Plain) Locate(search roots.Search, _ roots.Trust) []*roots.Root {
	env := search.Env
	spec := &p.Spec.Home
	root := func(home, profile, origin string) *roots.Root {
		account := roots.Account{Dir: env.Canonical(home)}
		// The spelling decides: to Claude, a symlink to the default home is another account.
		if filepath.Clean(env.Abs(home)) != filepath.Clean(env.Abs(spec.Default)) && spec.Env != "" {
			account.Env = map[string]string{spec.Env: env.Abs(home)}
		}
		return p.HomeRoot(account.Dir, profile, origin, account)
	}

	active := root(spec.Default, roots.DefaultProfile, roots.FromDefault)
	found := []*roots.Root{active}
	for _, configured := range search.Configured {
		found = append(found, root(configured.Home, cmp.Or(configured.Name, roots.DefaultProfile), roots.FromConfig))
	}
	if home := env.Get(spec.Env); home != "" {
		active = root(home, roots.DefaultProfile, "$"+spec.Env)
		found = append(found, active)
	}
	if flat := p.sessionDirRoot(env, active.Account); flat != nil {
		flat.Unowned = true
		found = append(found, flat)
	}
	return found
}

// HomeRoot returns the root whose files the adapter's globs find below home.
func (p Plain) HomeRoot(home, profile, origin string, account roots.Account) *roots.Root {
	home = files.Canonical(home)
	return &roots.Root{
		Agent: p.Name(), Profile: profile, Origin: origin, Account: account,
		Home: home, Dir: files.Canonical(filepath.Join(home, p.Spec.Home.Root)),
	}
}

// sessionDirRoot returns the session directory that the environment names, or nil.
func (p Plain) sessionDirRoot(env environ.Env, account roots.Account) *roots.Root {
	variable := p.Spec.Home.SessionDirEnv
	if env.Get(variable) == "" {
		return nil
	}
	return &roots.Root{Agent: p.Name(), Origin: "$" + variable, Dir: env.Canonical(env.Get(variable)), Account: account}
}

// Destination returns the root that the selector names, or else the one that the agent would use by itself.
func (p Plain) Destination(set *roots.Set) (*roots.Root, error) {
	switch {
	case !p.Spec.HasSessions() && set.Selector.NamesRoot():
		return nil, exit.Errorf(exit.Usage, "%s has no roots to choose from", p.Name())
	case !p.Spec.HasSessions():
		return nil, nil
	case set.Selector.NamesRoot():
		return set.Only(p.Name())
	}
	env, passedOver := set.EnvOf(p.Name())
	variable := p.Spec.Home.Env
	account := roots.Account{Dir: p.activeHome(env)}
	root := p.HomeRoot(account.Dir, roots.DefaultProfile, roots.FromDefault, account)
	root.Why = passedOver
	if home := env.Get(variable); home != "" {
		root.Account.Env = map[string]string{variable: env.Abs(home)}
		root.Profile = set.ProfileOf(root)
		root.Origin = "$" + variable
		root.Why = "from $" + variable
	}
	if flat := p.sessionDirRoot(env, root.Account); flat != nil {
		flat.Why = "from " + flat.Origin
		return flat, nil
	}
	return root, nil
}

// activeHome returns the home that the agent would use if it were started in env.
func (p Plain) activeHome(env environ.Env) string {
	return env.Canonical(cmp.Or(env.Get(p.Spec.Home.Env), p.Spec.Home.Default))
}
