package resolve

import (
	"maps"
	"slices"

	"ompkit/internal/catalog"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// ResolveReadable is Resolve for a command that only reads, and so takes a sub-agent too.
// A reference is tried on the sub-agents only if it fits no session.
func (r *Resolver) ResolveReadable(ref Reference) (*session.Session, error) {
	s, err := r.resolveListed(ref)
	if err == nil || exit.From(err).Status != exit.Failure {
		return s, err
	}
	if sessions, _ := r.match(ref); len(sessions) > 0 {
		return nil, err
	}
	if subagents, _ := r.amongSubagents().match(ref); len(subagents) == 0 {
		return nil, err
	}
	return r.amongSubagents().resolveListed(ref)
}

// amongSubagents returns the resolver whose sessions are the sub-agents, reading those on the first call.
func (r *Resolver) amongSubagents() *Resolver {
	if r.subagents != nil {
		return r.subagents
	}
	byPath := r.Catalog.Subagents.All()
	all := slices.Concat(slices.Collect(maps.Values(byPath))...)
	r.subagents = &Resolver{
		Env:     r.Env,
		Agents:  r.Agents,
		Catalog: &catalog.Catalog{Set: r.Catalog.Set, Sessions: all, Skipped: r.Catalog.Subagents.Faults()},
		Suggest: Suggesting("omp-tail"),
	}
	if r.Objection != nil {
		r.subagents.Objection = r.objectionToOwner(byPath)
	}
	if r.piped != nil {
		r.subagents.OnlyAmong(r.pipedRefs)
	}
	return r.subagents
}

// objectionToOwner returns the Objection for sub-agents, which are kept or left out with their session.
func (r *Resolver) objectionToOwner(byPath map[string][]*session.Session) func(*session.Session) (string, string) {
	owners := map[string]*session.Session{}
	for _, s := range r.Catalog.Sessions {
		for _, subagent := range byPath[s.Path] {
			owners[subagent.Path] = s
		}
	}
	return func(subagent *session.Session) (selector, why string) {
		owner := owners[subagent.Path]
		selector, why = r.Objection(owner)
		if selector == "" {
			return "", ""
		}
		return selector, "a sub-agent goes with its session, " + owner.Ref() + ", and " + why
	}
}

func (r *Resolver) refuseSubagent(s *session.Session) error {
	return exit.Errorf(exit.Failure, "%s is a sub-agent of %s:%s, and is never resumed", s.Ref(), s.Agent, s.Parent).
		Hint("resume its parent, or read it with omp-tail %s", printable.Shell(r.subagents.Naming(s)...))
}
