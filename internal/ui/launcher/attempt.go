package launcher

import (
	"context"
	"errors"

	"ompkit/internal/launch"
)

// attempt is a launch that the user has asked for, while it is checked or has a question.
// It has a request of its own, since a row resumed from the history is not the pending target.
type attempt struct {
	request launch.Request
	back    place // where cancelling leads
	cancel  context.CancelFunc
}

// try checks a request in the background, and then launches it or asks.
func (m *model) try(r launch.Request, back place) {
	ctx, cancel := context.WithCancel(m.jobs.ctx)
	a := &attempt{request: r, back: back, cancel: cancel}
	m.attempt, m.menu = a, &menu{title: "Checking…", close: m.abandon}
	if m.planner.Tuner(r) != nil {
		m.menu.title = "Checking that the vault serves the model…"
	}
	m.jobs.start(func() func() {
		defer cancel()
		launched, err := m.planner.Check(ctx, r)
		return func() {
			switch stop, stopped := errors.AsType[*launch.Stop](err); {
			case m.attempt != a:
			case stopped:
				m.ask(stop)
			case err != nil && back != toShell:
				m.showFailure(err)
			default:
				m.next, m.launched, m.failure = toShell, Launched{Checked: launched, Turned: m.turned}, err
			}
		}
	})
}

func (m *model) abandon() {
	m.attempt.cancel()
	if m.next = m.attempt.back; m.next == toShell {
		m.quit()
	}
	m.attempt, m.menu = nil, nil
}

// showFailure keeps the launcher open, and with it the target and what was chosen for it.
func (m *model) showFailure(err error) {
	items := []item{
		{option: option{label: "go back"}, enter: "go back", do: m.abandon},
		{option: option{label: "leave", detail: "and print this"}, enter: "leave", do: func() { m.next, m.failure = toShell, err }},
	}
	m.menu = &menu{title: "Not started", text: func() string { return explain(err) }, close: m.abandon, items: func(string) []item { return items }}
}
