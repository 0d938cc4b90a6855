package board

import (
	"cmp"
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/catalog"
	"ompkit/internal/roots"
	"ompkit/internal/sys/process"
)

// unproven returns a session without an ID for each agent on a terminal that nothing has accounted for.
func (b *Board) unproven(set *roots.Set, l *look) (found []catalog.Open) {
	for _, a := range b.Agents.Listed() {
		isOthers := func(open catalog.Open) bool { return open.Agent != a.Name() }
		proven := slices.DeleteFunc(slices.Clone(l.open), isOthers)
		named := l.survey.Processes.Named(a.Programs()...)
		var windows []agent.Opening
		for _, p := range named {
			if l.isAccountedFor(p) || !mayHaveSession(p, a, set) || isHelper(p, named) {
				continue
			}
			window := agent.Opening{Agent: a.Name(), Cwd: process.Dir(p.PID), Process: p, Began: p.Started}
			windows = append(windows, window)
		}
		for _, window := range beyondDaemon(windows, proven) {
			found = append(found, catalog.WithoutFile(window))
		}
	}
	return found
}

// isAccountedFor reports whether a process has a session open, or shares a terminal with a relative that has.
func (l *look) isAccountedFor(p process.Info) bool {
	if slices.ContainsFunc(l.open, func(open catalog.Open) bool { return open.Process.PID == p.PID }) {
		return true
	}
	terminal := l.terminalOf(p.PID)
	return terminal != "" && slices.ContainsFunc(l.open, func(open catalog.Open) bool {
		holder := open.Process.PID
		return l.terminalOf(holder) == terminal &&
			(process.DescendsFrom(holder, p.PID) || process.DescendsFrom(p.PID, holder))
	})
}

// mayHaveSession reports whether an agent's process is one that this user talks to, outside any sandbox.
func mayHaveSession(p process.Info, a agent.Agent, set *roots.Set) bool {
	if !p.IsWindowOf(set.Env.Home) {
		return false
	}
	args := p.Args()
	isOtherCommand := len(args) > 0 && slices.Contains(a.Adapter().State.OtherCommands, args[0])
	return !isOtherCommand && !mayBeUntrusted(p, a, set)
}

// mayBeUntrusted reports whether anything by which an agent chooses its root names untrusted state.
func mayBeUntrusted(p process.Info, a agent.Agent, set *roots.Set) bool {
	spec := a.Adapter()
	dir := process.Dir(p.PID)
	choices := []string{dir}
	if value := process.Variable(p.PID, spec.Home.Env); value != "" {
		choices = append(choices, spec.Home.NamedBy(value))
	}
	for _, variable := range slices.Concat([]string{spec.Home.StoreEnv, spec.Home.SessionDirEnv}, spec.Resume.Unset) {
		choices = append(choices, process.Variable(p.PID, variable))
	}
	for _, arg := range a.Grammar().Parse(p.Args()).Only("--profile", "--session-dir") {
		choices = append(choices, arg.Value)
	}
	theirs := set.Env
	theirs.Dir = cmp.Or(dir, set.Env.Dir)
	return slices.ContainsFunc(choices, func(choice string) bool {
		return choice != "" && (set.Trust.RefusesProfile(choice) || set.Trust.Refuses(theirs.Canonical(choice)))
	})
}

// isHelper reports whether a process was started on its terminal by another of the same agent.
func isHelper(p process.Info, named []process.Info) bool {
	return slices.ContainsFunc(named, func(other process.Info) bool {
		return process.DescendsFrom(p.Parent, other.PID) && process.TerminalOf(other.PID) == process.TerminalOf(p.PID)
	})
}

// beyondDaemon returns the windows that are left when each session in a daemon is taken to be shown in one.
// That only keeps one agent from being listed twice. It proves no window to be any session's.
func beyondDaemon(windows []agent.Opening, proven []catalog.Open) []agent.Opening {
	unmatched := 0
	for _, open := range proven {
		if !open.InDaemon {
			continue
		}
		isInSameDir := func(window agent.Opening) bool { return window.Cwd == open.Session.Cwd }
		if at := slices.IndexFunc(windows, isInSameDir); at >= 0 {
			windows = slices.Delete(windows, at, at+1)
		} else {
			unmatched++
		}
	}
	// The newest windows are the ones that are likely to have no session yet.
	slices.SortFunc(windows, func(a, b agent.Opening) int { return a.Began.Compare(b.Began) })
	return windows[min(unmatched, len(windows)):]
}
