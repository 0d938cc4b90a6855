package omp

import (
	"maps"
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/process"
)

// evidence has two proofs. OMP holds a descriptor on its file only from an append until the next
// rewrite, and at other times the breadcrumb of its terminal has to tell.
type evidence struct {
	grammar arguments.Grammar
	set     *roots.Set
	written map[string]int
	crumbs  breadcrumbs
	// onTerminal has the OMPs on each terminal.
	onTerminal map[string][]process.Info
	// named has the openings that the breadcrumbs of those terminals prove.
	named []agent.Opening
}

// Gather takes a breadcrumb for proof if it is newer than the only OMP on its terminal.
func (a Agent) Gather(set *roots.Set, processes process.Table) agent.Evidence {
	e := evidence{grammar: a.Grammar(), set: set, crumbs: breadcrumbsIn(set)}
	if len(e.crumbs.dirs) > 0 {
		e.onTerminal = byTerminal(processes.Named(Name))
	}
	e.written = processes.OpenFiles().Writing
	for _, terminal := range slices.Sorted(maps.Keys(e.onTerminal)) {
		all := e.onTerminal[terminal]
		if len(all) != 1 {
			continue
		}
		crumb := e.crumbs.openSince(terminal, all[0].Started)
		if crumb.file != "" {
			e.named = append(e.named, e.openingOf(crumb, all[0]))
		}
	}
	return e
}

// byTerminal counts a wrapper script and the OMP that it has started as one.
func byTerminal(all []process.Info) map[string][]process.Info {
	on := map[string][]process.Info{}
	for _, p := range all {
		if terminal := process.TerminalOf(p.PID); terminal != "" {
			on[terminal] = append(on[terminal], p)
		}
	}
	for terminal, there := range on {
		on[terminal] = slices.DeleteFunc(slices.Clone(there), func(p process.Info) bool {
			return slices.ContainsFunc(there, func(other process.Info) bool {
				return other.PID != p.PID && process.DescendsFrom(p.Parent, other.PID)
			})
		})
	}
	return on
}

// Life rules nothing out, since an OMP without a terminal has no breadcrumb.
func (e evidence) Life(s *session.Session) (life session.Life) {
	namesIt := func(named agent.Opening) bool { return named.Files[0] == s.Path }
	if e.written[s.Path] != 0 || slices.ContainsFunc(e.named, namesIt) {
		life.Running = session.Yes
	}
	return life
}

// Left goes by the breadcrumb of the claim's terminal, unless another OMP there may have written that.
func (e evidence) Left(claim *claims.Claim, s *session.Session) bool {
	holders := claim.Holders()
	if holders == nil {
		return false
	}
	terminal := process.TerminalOf(holders[len(holders)-1])
	isOther := func(p process.Info) bool { return !claim.Covers(p.PID) }
	if terminal == "" || slices.ContainsFunc(e.onTerminal[terminal], isOther) {
		return false
	}
	file := e.crumbs.openSince(terminal, claim.Since).file
	return file != "" && file != s.Path
}
