package running

import (
	"maps"
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/parallel"
	"ompkit/internal/sys/process"
)

// Openings returns each session that is proven to be open, by an agent's evidence or else by a claim of ours.
func (s *Survey) Openings() (openings []agent.Opening) {
	names := slices.Sorted(maps.Keys(s.byAgent))
	found := make([][]agent.Opening, len(names))
	parallel.Each(len(names), func(i int) { found[i] = s.byAgent[names[i]].Openings() })
	openings = slices.Concat(found...)
	var claimed []agent.Opening
	for i := range s.claims {
		claim := &s.claims[i]
		holders := claim.Holders()
		supersedes := func(o agent.Opening) bool {
			isSame := o.ID == claim.ID || slices.Contains(o.Files, claim.Path)
			return o.Agent == claim.Agent && !o.IsTorn && (isSame || !o.InDaemon && claim.Covers(o.Process.PID))
		}
		if holders == nil || slices.ContainsFunc(openings, supersedes) {
			continue
		}
		if opening, holds := s.openingOf(claim, holders[len(holders)-1]); holds {
			claimed = append(claimed, opening)
		}
	}
	return append(openings, claimed...)
}

// openingOf returns the opening that a claim stands for, and reports whether it still holds and is in a trusted root.
func (s *Survey) openingOf(claim *claims.Claim, pid int) (agent.Opening, bool) {
	holder, isRunning := process.Lookup(pid)
	opening := agent.Opening{
		Agent: claim.Agent, ID: claim.ID, IsGuess: true, Cwd: process.Dir(pid),
		Process: holder, Began: claim.Since, IsClaim: true,
	}
	if len(claim.Processes) == 1 { // The claim has yet to name the agent.
		opening.Told.State = status.Unknown
	}
	if claim.Path != "" {
		opening.Files = []string{claim.Path}
	}
	if claim.Root == "" { // The agent has no store.
		return opening, isRunning
	}
	readable := s.set.Readable(claim.Agent)
	at := slices.IndexFunc(readable, func(root *roots.Root) bool { return root.Dir == claim.Root })
	if at < 0 {
		return opening, false
	}
	opening.Root = readable[at]
	claimed := &session.Session{Agent: claim.Agent, ID: claim.ID, Path: claim.Path, Roots: []*roots.Root{opening.Root}}
	return opening, isRunning && !s.evidenceOf(claim.Agent).Left(claim, claimed)
}

// Places returns the paths at which new evidence would appear.
func (s *Survey) Places() []string {
	places := []string{string(claims.StoreOf(s.set.Env))}
	for _, evidence := range s.byAgent {
		places = append(places, evidence.Places()...)
	}
	return places
}
