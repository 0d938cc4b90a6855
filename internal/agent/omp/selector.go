package omp

import (
	"cmp"

	"ompkit/internal/environ"
	"ompkit/internal/roots"
)

// Narrow returns the roots to which OMP's arguments and environment explicitly
// confine it, and the environment as OMP would see it after those arguments.
func Narrow(env environ.Env, args Args) (roots.Selector, environ.Env) {
	explicit := envProfile(env) != "" || env.Get(agentDirVar) != ""
	if profile, _ := args.Last("--profile"); profile != "" {
		explicit = true
		env = env.With(agentDirVar, activeLayout(env).agentDir).With(profileVar, profile)
	}
	selector := roots.Selector{Provider: Name, SessionDir: explicitSessionDir(env, args)}
	switch active := activeLayout(env); {
	case explicit:
		selector.Settings = active.settings()
	case env.Get(configDirVar) != "":
		selector.Settings = active.base()
	}
	return selector, env
}

func explicitSessionDir(env environ.Env, args Args) string {
	dir, _ := args.Last("--session-dir")
	return cmp.Or(dir, env.Get(sessionDirVar))
}
