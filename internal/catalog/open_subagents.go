package catalog

import (
	"path/filepath"
	"slices"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
)

// adoptSubagents gives each session those of some other openings that are its sub-agents, or theirs.
func adoptSubagents(all []Open, others []agent.Opening, set *roots.Set, agents agent.Registry) {
	var orphans []subagent
	for _, opening := range others {
		for _, path := range opening.Files {
			unit := store.Unit{Path: path, Entry: path}
			if set.Trust.Refuses(path) || opening.IsGuess {
				continue
			}
			if found, err := agents.Named(opening.Agent).Store().ReadSubagent(unit, &set.Trust); err == nil {
				orphans = append(orphans, subagent{unit: unit, id: found.ID, parent: found.Parent})
			}
		}
	}
	for i := range all {
		all[i].Subagents = descendants(all[i].Session, orphans)
	}
}

// subagent is a transcript that is being written. Its parent is "" if only its place says whose it is.
type subagent struct {
	unit       store.Unit
	id, parent string
}

func descendants(of *session.Session, all []subagent) (units []store.Unit) {
	if of.Path == "" {
		return nil
	}
	ownDir := filepath.Join(filepath.Dir(of.Path), adapter.Stem(of.Path))
	family := map[string]bool{of.ID: true}
	for before := -1; before < len(units); {
		before = len(units)
		for _, child := range all {
			isOwn := child.parent != "" && family[child.parent] || files.Within(ownDir, child.unit.Path)
			if isOwn && !slices.Contains(units, child.unit) {
				family[child.id] = true
				units = append(units, child.unit)
			}
		}
	}
	return units
}
