package local

import (
	"slices"

	"ompkit/internal/board"
	"ompkit/internal/launch"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/session/filter"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// Board returns a new board of the open sessions that the selectors keep. It may be used in the background.
func (m *Machine) Board() *board.Board {
	return &board.Board{Agents: m.Agents, Roots: m.RootsNow, Filter: m.filter}
}

// WholeBoard is Board for a session that has been chosen, and that no filter is to take away.
func (m *Machine) WholeBoard() *board.Board {
	whole := m.Board()
	whole.Filter = filter.Filter{Dir: m.Env.Dir}
	return whole
}

// WayTo looks again, since a pane can have closed or come to show something else.
func (m *Machine) WayTo(e *board.Entry) (child.Command, error) {
	now := board.Same(m.WholeBoard().Look(), e.Identity())
	if now == nil {
		return child.Command{}, exit.Errorf(exit.Failure, "that session is no longer open")
	}
	return m.WayToSession(now.Session, []board.Entry{*now})
}

// WayToSession returns the command that leads to a session's job or pane, or an error that says what is known.
func (m *Machine) WayToSession(s *session.Session, open []board.Entry) (child.Command, error) {
	if s.Job != "" {
		return m.attachToJob(s), nil
	}
	var failure *exit.Error
	for _, e := range open {
		switch {
		case e.Session != s && !e.IsOn(s):
		case e.Pane != nil:
			return e.Pane.Visit(), nil
		default:
			const message = "no pane is proven to be that of %s; it is %s"
			failure = exit.Errorf(exit.Failure, message, s.Ref(), e.Whereabouts())
		}
	}
	isOpen := failure != nil
	if !isOpen {
		failure = exit.Errorf(exit.Failure, "no agent is seen to have %s open", s.Ref())
	}
	if s.Path == "" {
		return child.Command{}, failure
	}
	naming := m.Resolver().Naming(s)
	if isOpen {
		return child.Command{}, failure.Hint("follow it: omp-tail %s", printable.Shell(naming...))
	}
	return child.Command{}, failure.Hint("resume it: %s", launch.Request{}.Suggest(naming))
}

func (m *Machine) attachToJob(s *session.Session) child.Command {
	return m.Planner().AttachToJob(m.Agents.Named(s.Agent), s.Root(), s.Job)
}

// ResolverWithOpen is Resolver, but it also knows those of some open sessions that have no file yet.
func (m *Machine) ResolverWithOpen(open []board.Entry) *resolve.Resolver {
	extended := *m.Catalog()
	extended.Sessions = slices.Clone(extended.Sessions)
	for _, e := range open {
		isListed := slices.ContainsFunc(extended.Sessions, e.IsOn)
		if e.ID != "" && e.Path == "" && !isListed {
			extended.Sessions = append(extended.Sessions, e.Session)
		}
	}
	return m.newResolver(&extended)
}
