package omp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/environ"
	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/roots"
)

// Destination is where "omp --profile P" would put a session, with P the default
// one unless the user names another. No inherited profile or session directory counts.
func (a Agent) Destination(env environ.Env, set *roots.Set) (*roots.Root, error) {
	selector := set.Selector
	if selector.Root != "" {
		return set.Only(Name)
	}
	profile := cmp.Or(selector.Profile, roots.DefaultProfile)
	l := activeLayout(env).withProfile(strings.ToLower(profile))
	root := a.HomeRoot(cmp.Or(l.xdgData(), l.settings()), l.profile, "profile", l.account())
	if l.configDir != defaultConfigDir {
		root.Origin = "$" + configDirVar
	}

	named := func(known *roots.Root) bool {
		return known.Provider == Name && known.Origin == roots.FromConfig && strings.EqualFold(known.Profile, profile)
	}
	same := func(known *roots.Root) bool { return known.Provider == Name && known.Home == root.Home }
	if i := slices.IndexFunc(set.Roots, named); l.named() && i >= 0 && !files.Exists(l.settings()) {
		root = set.Roots[i]
	} else if i := slices.IndexFunc(set.Roots, same); i >= 0 {
		root.Origin, root.Profile = set.Roots[i].Origin, set.Roots[i].Profile
	} else if !validProfile.MatchString(l.profile) {
		return nil, exit.Errorf(exit.Usage, "%q is not a name that OMP accepts for a profile", profile)
	}
	if selector.SessionDir == "" {
		return root, nil
	}
	// The sessions that are in the directory already would otherwise change accounts.
	owned := func(known *roots.Root) bool {
		return known.Dir == selector.SessionDir && known.Home == "" && known.Only == nil && !known.Unowned
	}
	if i := slices.IndexFunc(set.Roots, owned); i >= 0 && selector.Profile == "" {
		root = set.Roots[i]
	}
	return &roots.Root{Provider: Name, Origin: roots.FromFlag, Dir: selector.SessionDir, Account: root.Account}, nil
}

// Start pins OMP to the root.
func (a Agent) Start(request agent.Request) (agent.Invocation, error) {
	root, forwarded := request.Into, Parse(request.Args)
	var own []string
	// OMP fills the variable from a .env file even where it is set to nothing, so only the flag will do.
	redirected := slices.ContainsFunc([]string{request.Dir, request.Env.Home, activeLayout(request.Env).base(), root.Account.Dir},
		func(dir string) bool { return dotenvMentions(request, dir, sessionDirSuffix) })
	switch {
	case root.Home == "":
		own = []string{"--session-dir", root.Dir}
	case redirected:
		own = []string{"--session-dir", filepath.Join(root.Dir, bucket(request.Dir, request.Env))}
	}
	return a.invoke(request, own, forwarded), nil
}

// bucket returns OMP's name for the directory of the sessions that ran in dir.
func bucket(dir string, env environ.Env) string {
	encode := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace
	switch home, temporary := files.Canonical(env.Home), files.Canonical(os.TempDir()); {
	case files.Within(home, dir):
		return cmp.Or(encode(dir[len(home):]), "-")
	case files.Within(temporary, dir):
		return "-tmp" + encode(dir[len(temporary):])
	}
	return "-" + encode(dir) + "--"
}
