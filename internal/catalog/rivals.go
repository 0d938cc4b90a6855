package catalog

import (
	"slices"
	"strings"

	"ompkit/internal/roots"
)

// Two agents can reach one file, when they read the same variable. These rules say whose session it is.

// yieldsTo reports whether a file belongs to the rival's agent instead. It does if only that agent can read it,
// if its records show that, or if only that agent has it in a default or a configured root.
func (f *file) yieldsTo(rival *file) bool {
	switch {
	case !rival.readable() || rival.strayed():
		return false
	case !f.readable():
		return true
	case f.known.Foreign != rival.known.Foreign:
		return f.known.Foreign
	}
	return rival.declared() && !f.declared()
}

// strayed reports whether another agent wrote the file, and this
// agent reaches it only through session directories that it may share.
func (f *file) strayed() bool {
	return f.known.Foreign && !f.hasRoot(isAgentsOwn)
}

// isAgentsOwn reports whether a root is a home, or a session directory
// that something other than a variable or an earlier launch gives to its agent.
func isAgentsOwn(root *roots.Root) bool {
	if root.Home != "" {
		return true
	}
	return root.Origin != roots.FromLaunch && !strings.HasPrefix(root.Origin, "$")
}

func (f *file) readable() bool { return f.err == nil && f.known.Fault == "" }

// declared reports whether the file is in its agent's default root, in a profile, or in a root from the config.
func (f *file) declared() bool {
	return f.hasRoot(func(root *roots.Root) bool {
		return root.Origin == roots.FromDefault || root.Origin == roots.FromProfile || root.Origin == roots.FromConfig
	})
}

// hasRoot reports whether any of the roots that reach the file passes a test.
func (f *file) hasRoot(test func(*roots.Root) bool) bool {
	return test(f.root) || slices.ContainsFunc(f.others, test)
}
