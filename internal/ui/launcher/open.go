package launcher

import (
	"context"

	"ompkit/internal/launch"
	"ompkit/internal/session"
	"ompkit/internal/ui/monitor"
	"ompkit/internal/ui/render"
)

// NewMonitor returns the board's screen, for which leaving has a label such as "back".
func (l Launcher) NewMonitor(leave string) *monitor.Monitor {
	return &monitor.Monitor{Machine: l.shown(), Render: l.View, Colour: l.Colour, LeaveLabel: leave, Join: l.Join}
}

// watchOpen keeps the generator's list of open sessions current, until the function that it returns is called.
func (m *model) watchOpen() (stop func()) {
	ctx, stop := context.WithCancel(m.jobs.Context)
	m.jobs.Go(func() {
		for entries := range m.Machine.WatchOpen(ctx) {
			m.jobs.Post(func() { m.open = entries })
		}
	})
	return stop
}

// openLines returns the open sessions in short, as far as they fit in a height. It leaves out how long
// each has been in its state, so that a launcher which is left open has no need to be drawn again.
func (m *model) openLines(height int) []string {
	const gapAndTitle = 2
	if len(m.open) == 0 || height < gapAndTitle {
		return nil
	}
	title := m.panelTitle("open", "(b)") + " " + render.Counts(m.open, m.Colour)
	const indent = "  "
	width := m.room() - len(indent)
	cells := m.Launcher.View.OpenCells(m.open, width)
	for _, row := range cells {
		row[render.ForColumn] = render.Cell{}
	}
	lines := []string{title}
	for _, row := range (render.Table{Columns: render.OpenColumns, Width: width, Colour: m.Colour}).Lines(cells) {
		lines = append(lines, indent+row)
	}
	return append([]string{""}, m.cut(lines, height-1)...)
}

// joinsOpen reports whether Enter in the history is to lead to a session if that is open.
// It is not if the user has asked for a second agent on it, or for a fork.
func (m *model) joinsOpen(s *session.Session) bool {
	r := m.requestFor(launch.Target{Row: session.Row{Session: s}})
	if s.Far != nil { // Its agent may be one that this machine does not know.
		return !r.Running && !r.Fork
	}
	return !r.Running && !m.planner.Forks(r)
}

// joinFocused ends the visit with the command that leads to the session which has the focus in the history.
func (m *model) joinFocused() {
	way, err := m.shown().WayTo(m.history.picker.FocusedOpen())
	if err == nil {
		m.finish(Launched{Checked: launch.Joining(way)})
		return
	}
	m.attempt = &attempt{request: m.request, back: toHistory, cancel: func() {}}
	m.showFailure(err)
}
