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
	"regexp"

	"ompkit/internal/launch"
	"ompkit/internal/launch/dials"
	"ompkit/internal/machine"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/picker"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/screen"
)

// Launcher is what the screen works with.
type Launcher struct {
	Machine machine.Machine
	// Everywhere is Machine together with others, for the history and the board. It is nil if there are none.
	Everywhere machine.Machine
	// ResumeThere returns the command with which another machine resumes or forks the session of a request.
	ResumeThere func(launch.Request) child.Command
	// Request is what is set to be launched when the screen opens.
	Request launch.Request
	// Search, if it is set, has a conversation open at its first match instead of at the end.
	Search *regexp.Regexp

	// All has the history show all the sessions instead of the nearby ones.
	All bool
	// AllLabel is what the history calls all the sessions, if they are not "all sessions".
	AllLabel string
	// Scripted has the history open with the sessions that scripts have started unfolded.
	Scripted bool
	// Filter is the query with which the history opens.
	Filter string
	View   render.View
	Colour bool
	// Pretend is a label such as "dry run". It is set if Enter will only print what it would launch.
	Pretend string
	// Join runs a command that leads from the board to an open session. It is nil if that is only to be shown.
	Join func(child.Command) error
}

// shown returns the machine whose sessions the history and the board show.
func (l Launcher) shown() machine.Machine { return cmp.Or(l.Everywhere, l.Machine) }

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
	h.picker.Standalone = true
	h.picker.EnterLabel = func(*session.Session) string { return "print focused" }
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
	toBoard
	toPane  // The pane shows the session that an attempt is for.
	toShell // The visit ends with what was launched, or with an error.
)

// run holds the terminal for one visit. The open function sets the model up for the place where the visit begins.
func (l Launcher) run(terminal *os.File, open func(*model)) (Launched, error) {
	on, err := screen.Open(terminal)
	if err != nil {
		return Launched{}, err
	}
	defer on.Close()
	ctx, cancel := context.WithCancel(context.Background())
	m := l.newModel(ctx, on.Guard(), func() { on.Send(screen.Wake{}) })

	open(m)
	for m.next != toShell && err == nil {
		err = m.showNext(on)
	}
	cancel()
	m.jobs.Wait()
	return m.launched, cmp.Or(err, on.Interrupted(), m.failure)
}

// showNext gives the screen to the next place, until the user leaves that place.
func (m *model) showNext(on *screen.Screen) error {
	switch m.next {
	case toGenerator:
		m.width, m.height = on.Size()
		stopWatching := m.watchOpen()
		defer stopWatching()
		return on.Run(m)
	case toBoard:
		m.next = toGenerator
		return m.board.Show(on)
	case toHistory:
		return m.showHistory(on)
	case toPane:
		m.next = toGenerator
		return m.history.show(on, m.attempt.request.Resume.Session)
	case toShell:
		// The shell gets the terminal back when the visit ends.
	}
	return nil
}
