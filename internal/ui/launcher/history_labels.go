package launcher

import (
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/launch"
	"ompkit/internal/launch/dials"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// requestFor returns the request with which the history would launch a session.
func (m *model) requestFor(target launch.Target) launch.Request {
	r := m.withoutTarget()
	r.Resume = &target
	r.Fork = m.history.picker.Fork
	r.AsCurrent = m.history.picker.AsCurrent
	return r
}

// withoutTarget returns the request without the pending target, and without what was chosen for that alone.
func (m *model) withoutTarget() launch.Request {
	r := m.request
	r.Resume = nil
	r.Choice = agent.Choice{}
	r.Changed = m.flagged
	r.Fork = false
	return r
}

// sketchFor is requestFor as far as a label needs it, which costs no look at the other sessions.
func (m *model) sketchFor(s *session.Session) launch.Request {
	target := launch.Target{Row: session.Row{Session: s}}
	if find := m.Launcher.View.Recipe; find != nil && s.Far == nil {
		target.Recipe = find(s)
	}
	return m.requestFor(target)
}

// labelHistory has the picker say what Enter will do there, and with what.
func (m *model) labelHistory() {
	p := &m.history.picker
	p.EnterLabel = m.historyEnter
	p.Note = m.historyNote
	p.Joins = m.joinsOpen
	p.CanFork = m.canFork
	p.Pending = nil
	if m.request.Resume != nil {
		p.Pending = m.request.Resume.Session
	}
}

// canFork leaves it to another machine to say what its agents can do.
func (m *model) canFork(s *session.Session) bool {
	return s.Far != nil || m.planner.Agents.Named(s.Agent).CanFork()
}

func (m *model) historyEnter(focused *session.Session) string {
	if m.history.picker.Fork && !m.canFork(focused) {
		return "nothing, as " + focused.Agent + " cannot fork"
	}
	label := "resume focused"
	if m.history.picker.Fork {
		label = "fork focused"
	}
	label += focused.OnMachine()
	if m.Pretend != "" {
		label += " (" + m.Pretend + ")"
	}
	return label + " · " + m.describeSetup(m.sketchFor(focused))
}

// describeSetup says what a resume gets. The model in a recipe may be older than the session's own.
func (m *model) describeSetup(r launch.Request) string {
	if r.Resume.Far == nil && m.planner.MayGoByLastReply(r) {
		return "its last reply's model, otherwise " + describeOrigin(r)
	}
	return describeOrigin(r)
}

// describeOrigin says whether a resume goes by its recipe, and what that has.
func describeOrigin(r launch.Request) string {
	switch found := r.Resume.Recipe; {
	case r.AsCurrent:
		return "with the current setup, for this run"
	case r.Resume.Far != nil && r.Resume.Far.Launched != render.Launched(found):
		return "as launched " + r.Resume.Far.Launched
	case found.Recipe == nil && found.Fault == "":
		return "launch's setup unknown, so the current one"
	default:
		return "as launched " + render.Launched(found)
	}
}

// historyNote names the settings and the arguments that a session will get from the history, other than its recipe's.
func (m *model) historyNote(focused *session.Session) string {
	r := m.withoutTarget()
	isFar := focused != nil && focused.Far != nil // This machine's dials do not go there.
	if focused != nil && !isFar {
		r = m.sketchFor(focused)
	}
	isCurrent := r.RecordedTuning() == nil && !isFar
	var setup, notes []string
	if isCurrent && r.Vault() != config.BuiltinVault || r.Changed.Vault != "" {
		setup = append(setup, "vault "+r.Vault())
	}
	if isCurrent && r.Preset() != config.NoPreset || r.Changed.Preset != "" {
		setup = append(setup, "preset "+r.Preset()+" but not its model")
	}
	if isCurrent && r.Advisor() != nil {
		setup = append(setup, "advisor "+dials.AdvisorState(r.Advisor()))
	}
	if setup != nil {
		notes = append(notes, m.tunerTitle()+" gets "+strings.Join(setup, ", "))
	}
	if len(r.Args) > 0 {
		notes = append(notes, "for the agent: "+printable.Shell(child.Mask(r.Args.Words())...))
	}
	return strings.Join(notes, " · ")
}
