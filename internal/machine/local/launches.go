package local

import (
	"context"

	"ompkit/internal/agent"
	"ompkit/internal/board"
	"ompkit/internal/launch"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/launch/records"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
)

// Planner returns what plans and checks launches here.
func (m *Machine) Planner() *launch.Planner {
	if m.planner == nil {
		m.planner = launch.NewPlanner(m.Config, m.Agents, m.Roots, system{m})
	}
	return m.planner
}

// Target returns a session as something to resume.
func (m *Machine) Target(s *session.Session) launch.Target {
	target := launch.Target{Row: m.Row(s), Lookalikes: m.Resolver().Lookalikes(s), Naming: m.Resolver().Naming(s)}
	target.Recipe = m.Recipe(s)
	if s.Running == session.Yes || s.OnlyInJob {
		open := board.On(m.WholeBoard().Look(), s)
		target.WayIn = m.wayIn(target, open)
		if open != nil {
			target.Whereabouts = open.Whereabouts()
		}
	}
	if s.Successor != nil {
		last := *s.Successor
		last.Successor = nil
		target.Next = new(m.Target(&last))
	}
	return target
}

// Recipe returns what a session was launched with, as far as that is known.
func (m *Machine) Recipe(s *session.Session) recipe.Found { return recipe.StoreOf(m.Env).Of(s) }

// wayIn returns the command that joins a running session where it is, or nil if none is known.
func (m *Machine) wayIn(target launch.Target, open *board.Entry) *child.Command {
	if target.Job != "" {
		return new(m.attachToJob(target.Session))
	}
	if open != nil && open.Pane != nil {
		return new(open.Pane.Visit())
	}
	launches, _ := m.Stores(target.Place.Repo).List()
	for _, r := range launches {
		window := host.Named(string(r.Host))
		if window != nil && r.HostHandle != "" && r.IsOf(target.Key()) && r.State() == records.Running {
			if pane := r.Pane(); pane != nil {
				return new(pane.Visit())
			}
			return &child.Command{Argv: window.Return(string(r.HostHandle)), Dir: m.Env.Dir}
		}
	}
	return nil
}

// system is the launch.System that really runs programs.
type system struct{ machine *Machine }

// Confirm looks at everything again, so that it also sees a new twin or a change in the config.
// It leaves the filter off, since a session that has aged or ended since it was chosen is still the one.
func (s system) Confirm(chosen *session.Session) (launch.Target, error) {
	now, err := Open(s.machine.Env, s.machine.Roots.Selector)
	if err != nil {
		return launch.Target{}, err
	}
	found, err := now.Resolver().Resolve(resolve.RowOf(chosen))
	if err != nil || found.Cwd != chosen.Cwd || found.Account().Dir != chosen.Account().Dir {
		const message = "%s was changed, moved or removed after it was listed: %s"
		return launch.Target{}, exit.Errorf(exit.Failure, message, chosen.Ref(), chosen.Path).
			Hint("nothing was started; choose it again")
	}
	return now.Target(found), nil
}

func (system) RecordedModel(tuner agent.Tuner, path string) (string, error) {
	return tuner.RecordedModel(path)
}

func (system) Find(program string) (string, error) { return child.Find(program) }

func (system) Check(command child.Command) error { return child.Check(command) }

func (system) Ask(ctx context.Context, command child.Command) ([]byte, error) {
	return child.Ask(ctx, command)
}
