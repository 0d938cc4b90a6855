package agent

import (
	"cmp"
	"maps"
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
		value := spec.ValueFor(env.Abs(home))
		if filepath.Clean(env.Abs(home)) != filepath.Clean(env.Abs(spec.Default)) && value != "" {
			account.Env = map[string]string{spec.Env: value}
		}
		return p.HomeRoot(account.Dir, profile, origin, account)
	}

	active := root(spec.Default, roots.DefaultProfile, roots.FromDefault)
	found := []*roots.Root{active}
	for _, configured := range search.Configured {
		found = append(found, root(configured.Home, cmp.Or(configured.Name, roots.DefaultProfile), roots.FromConfig))
	}
	if value := env.Get(spec.Env); value != "" {
		active = root(spec.NamedBy(value), roots.DefaultProfile, "$"+spec.Env)
		found = append(found, active)
	}
	if apart := p.storeRoot(env, active.Account); apart != nil {
		found = append(found, apart)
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

// storeRoot returns the place apart from an account's home in which the environment has sessions kept, or nil.
func (p Plain) storeRoot(env environ.Env, account roots.Account) *roots.Root {
	variable := p.Spec.Home.StoreEnv
	place := env.Get(variable)
	if place == "" {
		return nil
	}
	if p.Spec.Database != nil && !filepath.IsAbs(place) {
		place = filepath.Join(account.Dir, place)
	}
	selecting := map[string]string{variable: env.Abs(place)}
	maps.Copy(selecting, account.Env)
	account.Env = selecting
	if p.Spec.Database == nil {
		return p.HomeRoot(env.Canonical(place), roots.DefaultProfile, "$"+variable, account)
	}
	if files.Canonical(place) == files.Canonical(filepath.Join(account.Dir, p.Spec.Database.File)) {
		return nil
	}
	return &roots.Root{Agent: p.Name(), Origin: "$" + variable, Dir: files.Canonical(place), Account: account}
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
		root.ByVariable = true
		root.Why = "from $" + variable
	}
	if apart := cmp.Or(p.sessionDirRoot(env, root.Account), p.storeRoot(env, root.Account)); apart != nil {
		apart.ByVariable = true
		apart.Why = "from " + apart.Origin
		return apart, nil
	}
	return root, nil
}

// activeHome returns the home that the agent would use if it were started in env.
func (p Plain) activeHome(env environ.Env) string {
	if value := env.Get(p.Spec.Home.Env); value != "" {
		return env.Canonical(p.Spec.Home.NamedBy(value))
	}
	return env.Canonical(p.Spec.Home.Default)
}

// refuseUnnamedHome returns an error for an account that no value of the agent's variable stands for.
func (p Plain) refuseUnnamedHome(request Request) error {
	home := &p.Spec.Home
	account := request.Account()
	if home.BelowEnv == "" || account.Env[home.Env] != "" || account.Dir == request.Env.Canonical(home.Default) {
		return nil
	}
	return exit.Errorf(exit.Failure, "%s cannot be told to use %s", p.Name(), account.Dir).
		Hint("its home has to be named %s, since $%s names the directory above that", home.BelowEnv, home.Env)
}
