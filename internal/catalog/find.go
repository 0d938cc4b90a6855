package catalog

import (
	"slices"
	"sync"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
)

// file is one unit that may hold a session, however many ways lead to it.
type file struct {
	store.Unit
	store store.Store
	// root is the one that the file is listed under, and others are the rest of those that reach it.
	root   *roots.Root
	others []*roots.Root
	// rivals are the same file as other agents find it.
	rivals []*file

	// known is what was read or recalled, and err is why the file could not be read.
	known *record
	err   error
	// indexed is the file's title in the agent's index or database.
	indexed string
	// parent and link are set for a sub-agent's transcript, as in a Session.
	parent, link string
}

// key returns what the files of one session have in common.
func (f *file) key() session.Key {
	return session.Key{Agent: f.root.Agent, Root: f.root.Dir, ID: f.known.ID}
}

// finding is what all the roots hold.
type finding struct {
	// files has each file once for each agent that reaches it.
	files   []*file
	skipped []store.Skip
	// places change when a file is added or removed, or gets a title in an index.
	places []string
	// listed has what each root with a database holds.
	listed map[*roots.Root]store.Found
}

func find(set *roots.Set, agents agent.Registry) (all finding) {
	stores, byRoot := findInEachRoot(set, agents)
	all.listed = map[*roots.Root]store.Found{}
	total := 0
	for i, found := range byRoot {
		total += len(found.Units)
		all.skipped = append(all.skipped, found.Skipped...)
		all.places = append(all.places, found.Dirs...)
		if found.Index != "" {
			all.places = append(all.places, found.Index)
		}
		if found.Shared != nil {
			all.listed[set.Roots[i]] = found
		}
	}

	all.files = make([]*file, 0, total)
	byPath := make(map[string]*file, total)
	for i, root := range set.Roots {
		for _, unit := range byRoot[i].Units {
			first := byPath[unit.Path]
			same := first.foundBy(root.Agent)
			if same != nil {
				same.addRoot(root, unit, set.Selector)
				continue
			}
			f := &file{Unit: unit, store: stores[i], root: root}
			all.files = append(all.files, f)
			if first == nil {
				byPath[unit.Path] = f
			} else {
				first.addRival(f)
			}
		}
	}
	return all
}

// findInEachRoot returns, in the order of the roots, the store of each and what it holds.
func findInEachRoot(set *roots.Set, agents agent.Registry) ([]store.Store, []store.Found) {
	stores := make([]store.Store, len(set.Roots))
	byRoot := make([]store.Found, len(set.Roots))
	var finders sync.WaitGroup
	for i, root := range set.Roots {
		switch {
		case root.Unreadable:
			unlisted := store.Skip{Root: root, Path: root.Dir, Reason: root.Excluded, Kind: store.Unlisted}
			byRoot[i].Skipped = []store.Skip{unlisted}
		case root.Excluded == "":
			stores[i] = agents.Named(root.Agent).Store()
			finders.Go(func() { byRoot[i] = stores[i].Find(root, &set.Trust) })
		}
	}
	finders.Wait()
	return stores, byRoot
}

// foundBy returns the file or the rival of it that an agent has found, or nil. The receiver may be nil.
func (f *file) foundBy(agentName string) *file {
	if f == nil || f.root.Agent == agentName {
		return f
	}
	for _, rival := range f.rivals {
		if rival.root.Agent == agentName {
			return rival
		}
	}
	return nil
}

// addRoot notes that one more root of its agent reaches the file, and lists the file there if that root is preferred.
func (f *file) addRoot(root *roots.Root, unit store.Unit, selector roots.Selector) {
	later := roots.Reach{Root: root, Linked: unit.Linked}
	earlier := roots.Reach{Root: f.root, Linked: f.Linked}
	if !selector.Prefers(later, earlier) {
		f.others = append(f.others, root)
		return
	}
	f.others = slices.Insert(f.others, 0, f.root)
	f.root = root
	f.Unit = unit
}

// addRival notes that one more agent reaches the file.
func (f *file) addRival(added *file) {
	added.rivals = append([]*file{f}, f.rivals...)
	for _, earlier := range added.rivals {
		earlier.rivals = append(earlier.rivals, added)
	}
}
