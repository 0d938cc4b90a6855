package launcher

import (
	"context"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/launch"
	"ompkit/internal/launch/dials"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/screen"
)

// model is the state of one visit. It outlives each turn that it has on the screen.
type model struct {
	Launcher
	planner *launch.Planner
	jobs    *jobs
	answers map[launch.Login]*answers
	history *history
	guard   *screen.Guard
	now     func() time.Time

	// request.Resume is the pending target. Only ctrl-e sets it, and only x clears it.
	request launch.Request
	planned launch.Plan
	problem error // why Enter cannot launch it
	turned  []func(dials.Dials) dials.Dials

	agents     []string // those to offer
	hasSandbox bool

	notice        string
	width, height int
	focus         string // the name of a dial
	menu          *menu
	attempt       *attempt
	seen          bool // the generator has been on the screen

	next     place
	launched Launched
	failure  error
}

func (l Launcher) newModel(ctx context.Context, guard *screen.Guard, wake func()) *model {
	m := &model{
		Launcher: l, planner: l.Machine.Planner(), request: l.Request, jobs: &jobs{ctx: ctx, wake: wake},
		answers: map[launch.Login]*answers{}, history: l.newHistory(), guard: guard, now: time.Now, focus: modelDial,
	}
	m.agents = m.planner.Installed()
	_, err := m.planner.Sandbox()
	m.hasSandbox = err == nil
	return m
}

// replan brings what the screen says of the request up to date.
func (m *model) replan() {
	r := m.request
	if r.NeedsDirectory() {
		r.In = m.planner.Env.Dir // Enter will ask, and the rest does not depend on the answer
	}
	if m.planned, m.problem = m.planner.Plan(r); m.problem == nil {
		_, m.problem = m.planner.System.Find(m.planned.Argv[0])
	}
}

// pressInGenerator reports whether the key has a meaning there.
func (m *model) pressInGenerator(key string) bool {
	all := m.dials()
	at := m.focusIn(all)
	switch key {
	case "enter":
		if m.problem == nil {
			m.try(m.request, toGenerator)
		}
	case "u":
		m.startSandbox()
	case "x":
		m.request.Resume, m.request.Choice = nil, agent.Choice{}
		m.replan()
	case "tab":
		m.next = toHistory
	case "q", "esc":
		m.quit()
	case "?":
		m.showKeys()

	case "up", "k", "ctrl+p":
		m.focus = all[(at+len(all)-1)%len(all)].name
	case "down", "j", "ctrl+n":
		m.focus = all[(at+1)%len(all)].name
	case "left", "h":
		all[at].turn(-1)
	case "right", "l":
		all[at].turn(1)
	case "space":
		m.showOptions(all[at].name)
	case "/":
		m.showOptions(modelDial)
	case "p", "r", "v":
		m.pressPanel(key)
	default:
		return false
	}
	return true
}

func (m *model) pressPanel(key string) {
	known := m.answersFor(m.request)
	switch {
	case m.planner.Tuner(m.request) == nil:
		m.notice = "routing, usage and vaults are " + m.tunerTitle() + "'s"
	case key == "p":
		folded := !m.request.Dials.Folded
		m.change(func(d dials.Dials) dials.Dials { d.Folded = folded; return d })
	case key == "r":
		refresh(m.jobs, &known.usage, m.request, m.planner.Usage)
		if known.models.err != nil {
			refresh(m.jobs, &known.models, m.request, m.planner.Models)
		}
	default:
		m.showVaults()
	}
}

// change turns a dial that is remembered if a launch follows.
func (m *model) change(turn func(dials.Dials) dials.Dials) {
	m.request.Dials = turn(m.request.Dials)
	m.turned = append(m.turned, turn)
	m.replan()
}

// tunerTitle names the agent that has presets and vaults.
func (m *model) tunerTitle() string { return agent.First[agent.Tuner](m.planner.Agents).Title() }

func (m *model) startSandbox() {
	if sandbox, err := m.planner.Sandbox(); err != nil {
		m.notice = err.Error()
	} else {
		m.next, m.launched = toShell, Launched{Checked: sandbox}
	}
}

func (m *model) quit() { m.next, m.failure = toShell, exit.Quietly(exit.Cancelled) }
