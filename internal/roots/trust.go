package roots

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// NotResumable is the reason given wherever untrusted state is left out.
const NotResumable = "untrusted, and so not resumable on purpose"

// Distrust is the state that an agent's own conventions mark as untrusted.
type Distrust struct {
	Dirs     []string
	Profiles []string
	// Runs are runs of lowercase path components, such as "/a/b/". They count wherever
	// they occur, so that moving HOME or the agent's directories does not make that state trusted.
	Runs []string
}

// Refusal is the error for a request that leads to untrusted state.
func Refusal(what string) error {
	return exit.Errorf(exit.Untrusted, "%s is %s", what, NotResumable).
		Hint("open it only inside the sandbox that made it")
}

// Trust is the one rule for what is never opened.
type Trust struct {
	// untrusted has canonical directories, and folded has the same ones in lower case.
	untrusted []string
	folded    []string
	profiles  []string
	runs      []string
}

func (t *Trust) add(distrust Distrust) {
	for _, dir := range distrust.Dirs {
		dir = files.Canonical(dir)
		t.untrusted = append(t.untrusted, dir)
		t.folded = append(t.folded, strings.ToLower(dir))
	}
	t.profiles = append(t.profiles, distrust.Profiles...)
	t.runs = append(t.runs, distrust.Runs...)
}

// RefusesProfile reports whether a profile's name makes it untrusted.
func (t Trust) RefusesProfile(name string) bool {
	return slices.ContainsFunc(t.profiles, func(profile string) bool { return strings.EqualFold(profile, name) })
}

// Untrusted returns the untrusted directories that are known by path.
func (t Trust) Untrusted() []string { return t.untrusted }

// Refuses reports whether a canonical path is untrusted.
func (t Trust) Refuses(path string) bool {
	if path == "" {
		return false
	}
	// Letter case is ignored because macOS ignores it, and EvalSymlinks keeps it as typed.
	path = strings.ToLower(path + "/")
	return slices.ContainsFunc(t.folded, func(dir string) bool { return files.Within(dir, path) }) ||
		slices.ContainsFunc(t.runs, func(run string) bool { return strings.Contains(path, run) })
}

// RefusesRoot reports whether a root's sessions or its settings are untrusted.
func (t Trust) RefusesRoot(root *Root) bool {
	return slices.ContainsFunc([]string{root.Dir, root.Home, root.Account.Dir}, t.Refuses)
}

// RefusesFile is a quicker Refuses for a file in a directory that is not refused.
func (t Trust) RefusesFile(path string) bool {
	return slices.ContainsFunc(t.untrusted, func(listed string) bool {
		return len(listed) == len(path) && strings.EqualFold(listed, path)
	})
}

// Admit returns the canonical form of a path that exists and may be opened.
func (t Trust) Admit(path string) (string, error) {
	canonical, err := filepath.EvalSymlinks(path)
	if err == nil && t.Refuses(canonical) {
		return "", errors.New(NotResumable)
	}
	return canonical, err
}

// ReadText is files.ReadText for trusted paths only.
func (t Trust) ReadText(path string, limit int64) (string, error) {
	canonical, err := t.Admit(path)
	if err != nil {
		return "", err
	}
	return files.ReadText(canonical, limit)
}
