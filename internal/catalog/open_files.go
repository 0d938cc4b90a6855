package catalog

import (
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/store"
	"ompkit/internal/sys/parallel"
)

// filesOf returns the files that may be each opening's. It lists a root only if a guess has missed,
// and also returns the places at which a file that is still missing there would appear.
func filesOf(set *roots.Set, agents agent.Registry, openings []agent.Opening) (byOpening [][]*file, places []string) {
	byOpening = make([][]*file, len(openings))
	parallel.Each(len(openings), func(i int) {
		opening := openings[i]
		byOpening[i] = filesAt(opening.Files, reachOf(set, opening), set, agents)
		if byOpening[i] == nil && opening.Otherwise != nil {
			isOthers := func(f *file) bool { return !isNamedAfter(opening.ID, f.store, f.Unit) }
			byOpening[i] = slices.DeleteFunc(filesAt(opening.Otherwise, reachOf(set, opening), set, agents), isOthers)
		}
	})
	sought := map[*roots.Root][]int{}
	for i, opening := range openings {
		if byOpening[i] != nil || !opening.IsGuess || opening.Otherwise != nil {
			continue
		}
		for _, root := range reachOf(set, opening) {
			sought[root] = append(sought[root], i)
		}
	}

	narrowed := *set
	isNotSought := func(root *roots.Root) bool { return sought[root] == nil }
	narrowed.Roots = slices.DeleteFunc(slices.Clone(set.Roots), isNotSought)
	stores, byRoot := findInEachRoot(&narrowed, agents)
	for at, root := range narrowed.Roots {
		for _, i := range sought[root] {
			named := namedAfter(openings[i].ID, stores[at], byRoot[at].Units)
			byOpening[i] = addUnits(byOpening[i], stores[at], root, named, set)
			if named == nil {
				places = slices.Concat(places, byRoot[at].Dirs, byRoot[at].Shared)
			}
		}
	}
	return byOpening, places
}

func filesAt(paths []string, reach []*roots.Root, set *roots.Set, agents agent.Registry) (found []*file) {
	for _, root := range reach {
		from := agents.Named(root.Agent).Store()
		for _, path := range paths {
			found = addUnits(found, from, root, from.FindAt(root, path, &set.Trust).Units, set)
		}
	}
	return found
}

// reachOf returns the roots that an opening's file may be in.
func reachOf(set *roots.Set, opening agent.Opening) (reach []*roots.Root) {
	for _, root := range set.Roots {
		// Evidence that is sure of its file leaves it to the selector which of several roots lists that.
		mayHave := opening.Root == nil || opening.Root == root || !opening.IsGuess
		if root.Agent == opening.Agent && root.Excluded == "" && mayHave {
			reach = append(reach, root)
		}
	}
	return reach
}

func namedAfter(id string, from store.Store, units []store.Unit) (named []store.Unit) {
	for _, unit := range units {
		if isNamedAfter(id, from, unit) {
			named = append(named, unit)
		}
	}
	return named
}

func isNamedAfter(id string, from store.Store, unit store.Unit) bool {
	return !unit.Archived && from.MayHold(unit, id)
}

func addUnits(all []*file, from store.Store, root *roots.Root, units []store.Unit, set *roots.Set) []*file {
	for _, unit := range units {
		if at := slices.IndexFunc(all, func(f *file) bool { return f.Path == unit.Path }); at >= 0 {
			all[at].addRoot(root, unit, set.Selector)
		} else {
			all = append(all, &file{Unit: unit, store: from, root: root})
		}
	}
	return all
}
