package omp

import (
	"cmp"

	"ompkit/internal/roots"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
)

// Narrow returns the roots to which OMP's arguments and environment explicitly
// confine it, and the environment as OMP would see it after those arguments.
func Narrow(env environ.Env, args arguments.Args) (roots.Selector, environ.Env) {
	explicit := envProfile(env) != "" || env.Get(agentDirVar) != ""
	if profile, _ := args.Last("--profile"); profile != "" {
		explicit = true
		env = env.With(agentDirVar, activeLayout(env).agentDir).With(profileVar, profile)
	}
	selector := roots.Selector{
		Agent:        Name,
		SessionDir:   explicitSessionDir(env, args),
		AccountsFrom: "OMP's arguments and environment",
	}
	active := activeLayout(env)
	switch {
	case explicit:
		settings := files.Canonical(active.settingsDir())
		selector.Accounts = func(account roots.Account) bool { return account.Dir == settings }
	case env.Get(configDirVar) != "":
		base := files.Canonical(active.base())
		selector.Accounts = func(account roots.Account) bool { return files.Within(base, account.Dir) }
	}
	return selector, env
}

func explicitSessionDir(env environ.Env, args arguments.Args) string {
	dir, _ := args.Last("--session-dir")
	return cmp.Or(dir, env.Get(sessionDirVar))
}
