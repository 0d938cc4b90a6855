package omp

import (
	"cmp"
	"path/filepath"
	"strings"

	"ompkit/internal/roots"
)

const (
	// untrustedProfile is the name that makes a profile or a configured root untrusted.
	untrustedProfile = "untrusted"
	// sandboxProgram runs OMP in a sandbox, whose HOME it keeps in sandboxState.
	sandboxProgram = "ompu"
	sandboxState   = ".local/state/atyrode/omp-untrusted"
)

// Sandbox returns the command that starts a new session in the sandbox.
func (Agent) Sandbox(dir string) []string { return []string{sandboxProgram, "--cwd", dir} }

// Distrust returns wherever the sandbox, or a profile named "untrusted", keeps its state.
func (a Agent) Distrust(search roots.Search) roots.Distrust {
	env := search.Env
	active := activeLayout(env)
	var dirs []string
	for _, l := range []layout{defaultLayout(env), active} {
		l = l.withProfile(untrustedProfile)
		settings := l.settingsDir()
		// Each level is listed because each may be a symlink to somewhere else.
		dirs = append(dirs, filepath.Dir(settings), settings, filepath.Join(settings, a.Spec.Home.Root))
		if xdg := l.xdgData(); xdg != "" {
			dirs = append(dirs, xdg, filepath.Join(xdg, a.Spec.Home.Root))
		}
	}
	for _, configured := range search.Configured {
		if strings.EqualFold(configured.Name, untrustedProfile) {
			dirs = append(dirs, cmp.Or(configured.Home, configured.SessionDir))
		}
	}
	if dir := env.Get(sessionDirVar); dir != "" && active.profile == untrustedProfile {
		dirs = append(dirs, env.Abs(dir))
	}
	return roots.Distrust{
		Dirs:     append(dirs, filepath.Join(env.Home, sandboxState)),
		Profiles: []string{untrustedProfile},
		Runs:     []string{"/profiles/" + untrustedProfile + "/", "/" + sandboxState + "/"},
	}
}
