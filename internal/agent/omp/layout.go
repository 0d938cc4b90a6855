package omp

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"ompkit/internal/roots"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
)

const defaultConfigDir = ".omp"

var validProfile = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// layout is one setting of OMP's selectors, and the directories that follow from it.
type layout struct {
	env environ.Env
	// configDir is spelled as in PI_CONFIG_DIR.
	configDir string
	profile   string
	// agentDir comes from PI_CODING_AGENT_DIR, which only the default profile obeys.
	agentDir string
}

func defaultLayout(env environ.Env) layout {
	return layout{env: env, configDir: defaultConfigDir, profile: roots.DefaultProfile}
}

// activeLayout returns the layout that OMP would use if it were started in env.
func activeLayout(env environ.Env) layout {
	active := defaultLayout(env)
	active.configDir = cmp.Or(env.Get(configDirVar), defaultConfigDir)
	inherited := active.withProfile(envProfile(env))
	// OMP exports its profile's directory to its tools, and does not take that for a choice.
	if dir := env.Get(agentDirVar); dir != "" && dir != inherited.settingsDir() {
		active.agentDir = env.Abs(dir)
	}
	return active.withProfile(inherited.profile)
}

func envProfile(env environ.Env) string {
	name, set := env.Lookup(profileVar)
	if !set {
		name = env.Get(oldProfileVar)
	}
	return strings.TrimSpace(name)
}

func (l layout) withProfile(name string) layout {
	l.profile = cmp.Or(name, roots.DefaultProfile)
	return l
}

func (l layout) withAgentDir(dir string) layout {
	l.profile = roots.DefaultProfile
	l.agentDir = dir
	return l
}

func (l layout) hasNamedProfile() bool { return l.profile != roots.DefaultProfile }

// base returns the config directory, which OMP joins to HOME even when PI_CONFIG_DIR is absolute.
func (l layout) base() string { return filepath.Join(l.env.Home, l.configDir) }

// settingsDir returns the agent directory, which has the settings and models even under XDG.
func (l layout) settingsDir() string {
	if l.hasNamedProfile() {
		return filepath.Join(l.base(), "profiles", l.profile, "agent")
	}
	return cmp.Or(l.agentDir, filepath.Join(l.base(), "agent"))
}

func (l layout) hasOwnAgentDir() bool {
	return !l.hasNamedProfile() && l.agentDir != "" && filepath.Clean(l.agentDir) != filepath.Join(l.base(), "agent")
}

// xdg returns the directory below an XDG home that OMP would use in place of
// the agent directory, or "" if there is none.
func (l layout) xdg(home string) string {
	if home == "" || l.hasOwnAgentDir() {
		return ""
	}
	dir := filepath.Join(l.env.Abs(home), Name)
	if l.hasNamedProfile() {
		dir = filepath.Join(dir, "profiles", l.profile)
	}
	if !files.MayExist(dir) {
		return ""
	}
	return dir
}

func (l layout) xdgData() string { return l.xdg(l.env.Get(dataHomeVar)) }

// account returns the account that OMP would use in this layout, with its data under XDG, if there is any.
func (l layout) account() roots.Account {
	account := roots.Account{
		Dir:     files.Canonical(l.settingsDir()),
		Profile: l.profile,
		// The variables are set even to their defaults, since a project's .env fills whatever is unset.
		Env: map[string]string{configDirVar: l.configDir},
	}
	if !l.hasNamedProfile() {
		account.Env[agentDirVar] = l.settingsDir()
	}
	if l.xdgData() != "" {
		account.Env[dataHomeVar] = l.env.Abs(l.env.Get(dataHomeVar))
	}
	return account
}

// accountAtHome returns the account whose logins lie in the layout's agent directory.
func (l layout) accountAtHome() roots.Account {
	account := l.account()
	if l.xdgData() != "" {
		account.Env[dataHomeVar] = l.dataHomeWithoutOMP()
	}
	return account
}

// dataHomeWithoutOMP returns a value for XDG_DATA_HOME that OMP ignores. The agent's
// tools inherit it, so the standard one is best.
func (l layout) dataHomeWithoutOMP() string {
	if standard := filepath.Join(l.env.Home, ".local", "share"); l.xdg(standard) == "" {
		return standard
	}
	return filepath.Join(l.env.StateDir(), "data-home")
}

// profilesIn returns the names of the profile directories below base.
func profilesIn(base string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(base, "profiles"))
	var names []string
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			names = append(names, entry.Name())
		}
	}
	if files.Missing(err) {
		err = nil
	}
	return names, err
}
