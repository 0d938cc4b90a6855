package launcher

import (
	"context"
	"errors"
	"slices"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/board"
	"ompkit/internal/launch"
	"ompkit/internal/launch/dials"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/monitor"
	"ompkit/internal/ui/screen"
)

// model is the state of one visit. It outlives each turn that it has on the screen.
type model struct {
	Launcher
	planner *launch.Planner
	jobs    *screen.Jobs
	answers map[launch.Login]*answers
	history *history
	board   *monitor.Monitor
	guard   *screen.Guard
	now     func() time.Time

	// request.Resume is the pending target. Only ctrl-e sets it, and only x clears it.
	request launch.Request
	// flagged is what the command line has chosen in the place of any recipe, unless a dial has been turned since.
	flagged launch.Changed
	planned launch.Plan
	// problem is why Enter cannot launch the request, or nil if it can.
	problem error
	// turned holds the changes to the dials, which are remembered only if a launch follows.
	turned []func(dials.Dials) dials.Dials

	// open has the open sessions, for the lower half of the generator.
	open []board.Entry

	installedAgents []string
	// sandbox is the name of the sandbox's program, or "" if that is not installed.
	sandbox       string
	notice        string
	width, height int
	focusedDial   string
	menu          *menu
	attempt       *attempt
	// generatorSeen decides whether Esc in the history goes back to the generator or leaves.
	generatorSeen bool

	next     place
	launched Launched
	failure  error
}

func (l Launcher) newModel(ctx context.Context, guard *screen.Guard, wake func()) *model {
	planner := l.Machine.Planner()
	m := &model{
		Launcher:        l,
		planner:         planner,
		jobs:            &screen.Jobs{Context: ctx, Wake: wake},
		answers:         map[launch.Login]*answers{},
		history:         l.newHistory(),
		board:           l.NewMonitor("back"),
		guard:           guard,
		now:             time.Now,
		request:         l.Request,
		flagged:         l.Request.Changed,
		installedAgents: planner.Installed(),
		focusedDial:     modelDial,
	}
	sandbox, err := planner.Sandbox()
	if err == nil {
		m.sandbox = sandbox.Argv[0]
	}
	return m
}

// replan brings what the screen says of the request up to date.
func (m *model) replan() {
	r := m.request
	if r.NeedsDirectory() {
		// Enter will ask for the directory, and the rest of the plan does not depend on the answer.
		r.In = m.planner.Env.Dir
	}
	// An agent that has been installed meanwhile must not be launched with dials that the screen still hides.
	m.installedAgents = m.planner.Installed()
	m.planned, m.problem = m.planner.Plan(r)
	if m.problem == nil {
		_, m.problem = m.planner.System.Find(m.planned.Argv[0])
	}
}

// needsAnswer reports whether the request's problem is one that Enter will ask about.
func (m *model) needsAnswer() bool {
	_, isStop := errors.AsType[*launch.Stop](m.problem)
	return isStop
}

// change turns a dial that is remembered if a launch follows.
func (m *model) change(turn func(dials.Dials) dials.Dials) {
	m.request.Dials = turn(m.request.Dials)
	m.turned = append(m.turned, turn)
	m.replan()
}

// tunerTitle names the agent that has presets and vaults.
func (m *model) tunerTitle() string { return agent.First[agent.Tuner](m.planner.Agents).Title() }

// hasTuner reports whether the agent that has presets and vaults is installed.
func (m *model) hasTuner() bool {
	return slices.Contains(m.installedAgents, agent.First[agent.Tuner](m.planner.Agents).Name())
}

// isTuned reports whether the request's agent is the one that has presets and vaults, and is installed.
func (m *model) isTuned() bool { return m.planner.Tuner(m.request) != nil && m.hasTuner() }

// finish ends the visit with a launch.
func (m *model) finish(launched Launched) {
	m.next = toShell
	m.launched = launched
}

// fail ends the visit with an error.
func (m *model) fail(err error) {
	m.next = toShell
	m.failure = err
}

func (m *model) quit() { m.fail(exit.Quietly(exit.Cancelled)) }
