package catalog

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/parallel"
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
type OpenReader struct {
	// NamesOnly reads no more of a session than it takes to tell which one it is.
	NamesOnly bool

	// Awaited are the places at which the files that the last call has missed would appear.
	Awaited []string

	cached cache
}

// Read returns the session of each opening, with a short ID that is its whole ID and with no expiry.
// It leaves out an opening whose file is a sub-agent's, no session, or outside the trusted roots.
func (r *OpenReader) Read(set *roots.Set, agents agent.Registry, openings []agent.Opening) (all []Open) {
	var titles indexes
	var background sync.WaitGroup
	if !r.NamesOnly && openings != nil {
		background.Go(func() { titles = readIndexes(set, agents) })
	}
	byOpening, awaited := filesOf(set, agents, openings)
	r.Awaited = awaited
	found := slices.Concat(byOpening...)
	parallel.Each(len(openings), func(i int) {
		for _, f := range byOpening[i] {
			f.known, f.err = r.identify(f, openings[i], &set.Trust)
		}
	})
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

func (r *OpenReader) identify(f *file, opening agent.Opening, trust *roots.Trust) (*record, error) {
	if !r.NamesOnly || f.Listed != nil || opening.ID == "" || opening.MayBeSubagent {
		return r.cached.recall(f, trust)
	}
	stamp, err := f.store.Stamp(f.Unit)
	return &record{Stamp: stamp, Metadata: store.Metadata{ID: opening.ID}}, err
}

func (f *file) holdsNoSession() bool { return f.err != nil || f.known.ID == "" || f.known.Foreign }

// openOf returns an opening's session, given the files that may be its own, and reports whether it has one.
func openOf(opening agent.Opening, candidates []*file) (Open, bool) {
	if slices.ContainsFunc(candidates, func(f *file) bool { return f.known.Subagent }) {
		return Open{}, false
	}
	isOthers := func(f *file) bool { return f.holdsNoSession() || opening.IsGuess && f.known.ID != opening.ID }
	own := slices.DeleteFunc(slices.Clone(candidates), isOthers)
	sessions := merge(slices.Clone(own), func(*file) session.Expiry { return session.Expiry{} })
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
