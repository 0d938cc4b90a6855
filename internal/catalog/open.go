package catalog

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
)

// Open is a session that is open.
type Open struct {
	agent.Opening
	// Session has no Path while there is no file, and no ID either if it cannot be proven.
	Session *session.Session
	// Unit and Stamp are those of its file, and Subagents are the transcripts that its process writes for it.
	Unit      store.Unit
	Stamp     store.Stamp
	Subagents []store.Unit

	mayExpire bool
}

// OpenReader reads the few sessions that are open, at a small part of the cost of a catalog. Its zero value is ready
// for use. It remembers the files of one call for the next, and is not safe for concurrent use.
type OpenReader struct{ cached cache }

// Read returns the session of each opening, with a short ID that is its whole ID and with no expiry.
// It leaves out an opening whose file is a sub-agent's, no session, or outside the trusted roots.
func (r *OpenReader) Read(set *roots.Set, agents agent.Registry, openings []agent.Opening) (all []Open) {
	var titles indexes
	var background sync.WaitGroup
	background.Go(func() { titles = readIndexes(set, agents) })
	byOpening := filesOf(set, agents, openings)
	found := slices.Concat(byOpening...)
	inParallel(found, func(f *file) { f.known, f.err = r.cached.recall(f, &set.Trust) })
	background.Wait()
	titles.giveTitles(slices.DeleteFunc(slices.Clone(found), (*file).holdsNoSession), &set.Trust, &r.cached)
	r.cached.keepOnly(found)

	var others []agent.Opening
	for i, opening := range openings {
		if open, isSession := openOf(opening, byOpening[i]); isSession {
			all = append(all, open)
		} else {
			others = append(others, opening)
		}
	}
	adoptSubagents(all, others, set, agents)
	return all
}

func (f *file) holdsNoSession() bool { return f.err != nil || f.known.ID == "" || f.known.Foreign }

// filesOf returns the files that may be each opening's. It lists a root only if a guess has missed.
func filesOf(set *roots.Set, agents agent.Registry, openings []agent.Opening) [][]*file {
	byOpening := make([][]*file, len(openings))
	sought := map[*roots.Root][]int{}
	for i, opening := range openings {
		reach := reachOf(set, opening)
		for _, root := range reach {
			from := agents.Named(root.Agent).Store()
			for _, path := range opening.Files {
				byOpening[i] = addUnits(byOpening[i], from, root, from.FindAt(root, path, &set.Trust).Units, set)
			}
		}
		if byOpening[i] != nil || !opening.IsGuess || opening.ID == "" {
			continue
		}
		for _, root := range reach {
			sought[root] = append(sought[root], i)
		}
	}

	narrowed := *set
	isNotSought := func(root *roots.Root) bool { return sought[root] == nil }
	narrowed.Roots = slices.DeleteFunc(slices.Clone(set.Roots), isNotSought)
	stores, byRoot := findInEachRoot(&narrowed, agents)
	for at, root := range narrowed.Roots {
		for _, i := range sought[root] {
			byOpening[i] = addUnits(byOpening[i], stores[at], root, namedAfter(openings[i].ID, byRoot[at].Units), set)
		}
	}
	return byOpening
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

func namedAfter(id string, units []store.Unit) (named []store.Unit) {
	for _, unit := range units {
		if !unit.Archived && strings.Contains(filepath.Base(unit.Entry), id) {
			named = append(named, unit)
		}
	}
	return named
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

// openOf returns an opening's session, given the files that may be its own, and reports whether it has one.
func openOf(opening agent.Opening, candidates []*file) (Open, bool) {
	if slices.ContainsFunc(candidates, func(f *file) bool { return f.known.Subagent }) {
		return Open{}, false
	}
	isOthers := func(f *file) bool { return f.holdsNoSession() || opening.IsGuess && f.known.ID != opening.ID }
	own := slices.DeleteFunc(slices.Clone(candidates), isOthers)
	sessions := merge(own, func(*file) session.Expiry { return session.Expiry{} })
	if len(sessions) != 1 { // Of two files with one ID, neither is proven to be the one that is open.
		return WithoutFile(opening), opening.ID != "" && (opening.Root != nil || opening.IsClaim)
	}
	s := sessions[0]
	s.ShortID = s.ID
	s.Life = session.Life{Running: session.Yes, Job: opening.Job}
	s.Empty = false
	s.Cwd = cmp.Or(s.Cwd, opening.Cwd)
	f := own[slices.IndexFunc(own, func(f *file) bool { return f.Path == s.Path })]
	return Open{Opening: opening, Session: s, Unit: f.Unit, Stamp: f.known.Stamp, mayExpire: f.mayExpire()}, true
}

// WithoutFile returns the session of which an opening is all that is known.
func WithoutFile(opening agent.Opening) Open {
	s := &session.Session{
		Agent: opening.Agent, ID: opening.ID, ShortID: opening.ID,
		Life:  session.Life{Running: session.Yes, Job: opening.Job},
		Roots: []*roots.Root{cmp.Or(opening.Root, roots.Unknown(opening.Agent))},
	}
	if filepath.IsAbs(opening.Cwd) {
		s.Cwd = opening.Cwd
	}
	return Open{Opening: opening, Session: s}
}
