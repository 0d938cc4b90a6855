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

// witness has two proofs. OMP holds a descriptor on its file only from an append until the next
// rewrite, and at other times the breadcrumb of its terminal has to tell.
type witness struct {
	grammar arguments.Grammar
	set     *roots.Set
	written map[string]int
	crumbs  breadcrumbs
	// onTerminal has the OMPs on each terminal.
	onTerminal map[string][]process.Info
	// named has the openings that the breadcrumbs of those terminals prove.
	named []agent.Opening
}

// Witness takes a breadcrumb for proof if it is newer than the only OMP on its terminal.
func (a Agent) Witness(set *roots.Set, processes process.Table) agent.Witness {
	w := witness{grammar: a.Grammar(), set: set, crumbs: breadcrumbsIn(set)}
	if len(w.crumbs.dirs) > 0 {
		w.onTerminal = byTerminal(processes.Named(Name))
	}
	w.written = processes.OpenFiles().Writing
	for _, terminal := range slices.Sorted(maps.Keys(w.onTerminal)) {
		all := w.onTerminal[terminal]
		if len(all) != 1 {
			continue
		}
		if crumb := w.crumbs.openSince(terminal, all[0].Started); crumb.file != "" {
			w.named = append(w.named, w.openingOf(crumb, all[0]))
		}
	}
	return w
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
func (w witness) Life(s *session.Session) (life session.Life) {
	namesIt := func(named agent.Opening) bool { return named.Files[0] == s.Path }
	if w.written[s.Path] != 0 || slices.ContainsFunc(w.named, namesIt) {
		life.Running = session.Yes
	}
	return life
}

// Left goes by the breadcrumb of the claim's terminal, unless another OMP there may have written that.
func (w witness) Left(claim *claims.Claim, s *session.Session) bool {
	holders := claim.Holders()
	if holders == nil {
		return false
	}
	terminal := process.TerminalOf(holders[len(holders)-1])
	isOther := func(p process.Info) bool { return !claim.Covers(p.PID) }
	if terminal == "" || slices.ContainsFunc(w.onTerminal[terminal], isOther) {
		return false
	}
	file := w.crumbs.openSince(terminal, claim.Since).file
	return file != "" && file != s.Path
}
