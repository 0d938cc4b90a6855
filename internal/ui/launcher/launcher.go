// Package launcher is the screen that code opens on: a generator for the setup
// of a session, the history, and one line that says what Enter will do.
//
// What is to be launched is a value, a launch.Request. The screen is drawn
// from it, Enter launches it, and nothing else holds any part of it.
package launcher

import (
	"cmp"
	"context"
	"os"

	"ompkit/internal/launch"
	"ompkit/internal/launch/dials"
	"ompkit/internal/machine"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/pane"
	"ompkit/internal/ui/picker"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/screen"
)

// Launcher is what the screen works with.
type Launcher struct {
	Machine   machine.Machine
	Request   launch.Request // as the screen opens
	FindMatch pane.Finder    // where a conversation is to open; nil for its end

	All      bool // these two as for a picker
	AllLabel string
	Filter   string // with which the history opens
	View     render.View
	Colour   bool
	Pretend  string // says so if Enter will only print, such as "dry run"
}

// Launched is what the user has launched.
type Launched struct {
	launch.Checked
	// Turned are the changes to the dials that are to be remembered.
	Turned []func(dials.Dials) dials.Dials
}

// Generate opens on the generator. Like the other ways in, it returns what the user has launched.
func (l Launcher) Generate(terminal *os.File) (Launched, error) {
	return l.run(terminal, func(m *model) { m.history.prefetch() })
}

// Browse opens on the history.
func (l Launcher) Browse(terminal *os.File) (Launched, error) {
	return l.run(terminal, func(m *model) { m.next = toHistory })
}

// Ask opens on the question that has stopped a launch.
func (l Launcher) Ask(terminal *os.File, stop *launch.Stop) (Launched, error) {
	return l.run(terminal, func(m *model) {
		m.attempt = &attempt{request: l.Request, back: toShell, cancel: func() {}}
		m.ask(stop)
	})
}

// Pick opens on the history alone, and returns the session that the user chooses.
func (l Launcher) Pick(terminal *os.File) (launch.Target, error) {
	on, err := screen.Open(terminal)
	if err != nil {
		return launch.Target{}, err
	}
	defer on.Close()
	h := l.newHistory()
	h.picker.Standalone, h.picker.EnterLabel = true, "print focused"
	action, target, err := h.browse(on)
	if err == nil && action != picker.Choose {
		err = exit.Quietly(exit.Cancelled)
	}
	return target, err
}

// place is where the user goes next.
type place int

const (
	toGenerator place = iota
	toHistory
	toPane  // of the session that an attempt is for
	toShell // with what was launched, or an error
)

func (l Launcher) run(terminal *os.File, open func(*model)) (Launched, error) {
	on, err := screen.Open(terminal)
	if err != nil {
		return Launched{}, err
	}
	defer on.Close()
	ctx, cancel := context.WithCancel(context.Background())
	m := l.newModel(ctx, on.Guard(), func() { on.Send(wake{}) })

	for open(m); m.next != toShell && err == nil; {
		switch m.next {
		case toGenerator:
			m.width, m.height = on.Size()
			err = on.Run(m)
		case toHistory:
			var action picker.Action
			var target launch.Target
			m.labelHistory()
			if action, target, err = m.history.browse(on); err == nil {
				m.leaveHistory(action, target)
			}
		case toPane:
			m.next, err = toGenerator, m.history.pane.Show(on, m.attempt.request.Resume.Session)
		case toShell:
		}
	}
	cancel()
	m.jobs.wait()
	return m.launched, cmp.Or(err, on.Interrupted(), m.failure)
}
