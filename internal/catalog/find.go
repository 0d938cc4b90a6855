package catalog

import (
	"slices"
	"strings"
	"sync"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
)

// file is one file that may hold a session, however many ways lead to it.
type file struct {
	agent agent.Agent
	sighting
	others []*roots.Root // further roots that reach it
	rivals []*file       // the same file, as other agents find it

	known   record
	err     error
	indexed string // its title in the agent's index
}

// identity is what the files of one session have in common.
type identity struct{ provider, root, id string }

func (f *file) identity() identity { return identity{f.via.Agent, f.via.Dir, f.known.ID} }

// find walks all roots, and returns each file once.
func find(set *roots.Set, agents map[string]agent.Agent) (found []*file, skipped []Skip) {
	byRoot := make([]findings, len(set.Roots))
	var walks sync.WaitGroup
	for i, root := range set.Roots {
		walks.Go(walk{findings: &byRoot[i], root: root, spec: &agents[root.Agent].Adapter().Files, trust: &set.Trust}.start)
	}
	walks.Wait()

	type key struct{ provider, path string }
	total := 0
	for _, root := range byRoot {
		total += len(root.seen)
	}
	byPath := make(map[key]*file, total)
	for _, root := range byRoot {
		skipped = append(skipped, root.skipped...)
		for _, seen := range root.seen {
			provider := seen.via.Agent
			switch f := byPath[key{provider, seen.path}]; {
			case f == nil:
				f = &file{agent: agents[provider], sighting: seen}
				byPath[key{provider, seen.path}], found = f, append(found, f)
			case prefer(set.Selector, seen, f.sighting):
				f.sighting, f.others = seen, slices.Insert(f.others, 0, f.via)
			default:
				f.others = append(f.others, seen.via)
			}
		}
	}
	for _, f := range found {
		for provider := range agents {
			if provider == f.via.Agent {
				continue
			}
			if rival := byPath[key{provider, f.path}]; rival != nil {
				f.rivals = append(f.rivals, rival)
			}
		}
	}
	return found, skipped
}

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
	return f.known.Foreign && !named(f.via) && !slices.ContainsFunc(f.others, named)
}

func (f *file) readable() bool { return f.err == nil && f.known.Fault == "" }

func (f *file) declared() bool {
	declares := func(root *roots.Root) bool {
		return root.Origin == roots.FromDefault || root.Origin == roots.FromProfile || root.Origin == roots.FromConfig
	}
	return declares(f.via) || slices.ContainsFunc(f.others, declares)
}

// prefer reports whether a later sighting should own a file: the root that was
// asked for does, and then the one in which the file really lies.
func prefer(selector roots.Selector, later, earlier sighting) bool {
	if wanted := selector.Admits(later.via); wanted != selector.Admits(earlier.via) {
		return wanted
	}
	return earlier.linked && !later.linked && later.via.Home != ""
}
