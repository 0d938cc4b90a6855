package roots

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

const (
	// UntrustedProfile is the name that makes an OMP profile untrusted.
	UntrustedProfile = "untrusted"
	// NotResumable is the reason given wherever untrusted state is left out.
	NotResumable = "untrusted, and so not resumable on purpose"

	// sandboxState is where the ompu launcher keeps the HOME of its sandbox.
	sandboxState = ".local/state/atyrode/omp-untrusted"
)

// Untrusted state is also recognised by these runs of components, wherever they
// occur, so that moving HOME or OMP's directories does not make it trusted.
var untrustedComponents = []string{"/profiles/" + UntrustedProfile + "/", "/" + sandboxState + "/"}

// Refusal is the error for a request that leads to untrusted state.
func Refusal(what string) error {
	return exit.Errorf(exit.Untrusted, "%s is %s", what, NotResumable).Hint("open it only inside the sandbox that made it")
}

// Trust is the one rule for what is never opened.
type Trust struct {
	untrusted []string // canonical
	folded    []string // the same in lower case
}

func newTrust(env environ.Env, untrusted []string) Trust {
	var trust Trust
	for _, dir := range append(untrusted, filepath.Join(env.Home, sandboxState)) {
		dir = files.Canonical(dir)
		trust.untrusted, trust.folded = append(trust.untrusted, dir), append(trust.folded, strings.ToLower(dir))
	}
	return trust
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
		slices.ContainsFunc(untrustedComponents, func(run string) bool { return strings.Contains(path, run) })
}

// RefusesRoot reports whether a root's sessions or its settings are untrusted.
func (t Trust) RefusesRoot(root *Root) bool {
	return slices.ContainsFunc([]string{root.Dir, root.Home, root.Account.Dir}, t.Refuses)
}

// RefusesFile is a quicker Refuses for a file in a directory that is not refused.
func (t Trust) RefusesFile(path string) bool {
	return slices.ContainsFunc(t.untrusted, func(listed string) bool { return len(listed) == len(path) && strings.EqualFold(listed, path) })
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
