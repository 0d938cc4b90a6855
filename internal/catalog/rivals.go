package catalog

import (
	"slices"
	"strings"

	"ompkit/internal/roots"
)

// Two agents can reach one file, when they read the same variable. These rules say whose session it is.

// yieldsTo reports whether a file is rather another agent's: only that one can read it,
// its records show that, or only that one has it in its default or a configured root.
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

// strayed reports whether another agent wrote a file in a session directory that only a variable has named for this one.
func (f *file) strayed() bool {
	named := func(root *roots.Root) bool {
		return root.Home != "" || root.Origin != roots.FromLaunch && !strings.HasPrefix(root.Origin, "$")
	}
	return f.known.Foreign && !named(f.root) && !slices.ContainsFunc(f.others, named)
}

func (f *file) readable() bool { return f.err == nil && f.known.Fault == "" }

func (f *file) declared() bool {
	declares := func(root *roots.Root) bool {
		return root.Origin == roots.FromDefault || root.Origin == roots.FromProfile || root.Origin == roots.FromConfig
	}
	return declares(f.root) || slices.ContainsFunc(f.others, declares)
}
