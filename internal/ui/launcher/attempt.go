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
	// back is where cancelling leads.
	back   place
	cancel context.CancelFunc
}

// try checks a request in the background, and then launches it or asks.
func (m *model) try(r launch.Request, back place) {
	ctx, cancel := context.WithCancel(m.jobs.Context)
	started := &attempt{request: r, back: back, cancel: cancel}
	m.attempt = started
	m.menu = &menu{title: "Checking…", close: m.abandon}
	if m.planner.Tuner(r) != nil {
		m.menu.title = "Checking that the vault serves the model…"
	}
	m.jobs.Start(func() func() {
		defer cancel()
		checked, err := m.planner.Check(ctx, r)
		return func() { m.conclude(started, checked, err) }
	})
}

// conclude acts on the result of an attempt's check.
func (m *model) conclude(a *attempt, checked launch.Checked, err error) {
	if m.attempt != a {
		// The user has abandoned the attempt while it was being checked.
		return
	}
	stop, stopped := errors.AsType[*launch.Stop](err)
	switch {
	case stopped:
		m.ask(stop)
	case err != nil && a.back != toShell:
		m.showFailure(err)
	default:
		m.finish(Launched{Checked: checked, Turned: m.turned})
		m.failure = err
	}
}

// abandon cancels the attempt, and returns to the place from which it was made.
func (m *model) abandon() {
	m.attempt.cancel()
	m.next = m.attempt.back
	if m.next == toShell {
		m.quit()
	}
	m.attempt = nil
	m.closeMenu()
}

// showFailure keeps the launcher open, and with it the target and what was chosen for it.
func (m *model) showFailure(err error) {
	items := []item{
		{option: option{label: "go back"}, enter: "go back", do: m.abandon},
		{option: option{label: "leave", detail: "and print this"}, enter: "leave", do: func() { m.fail(err) }},
	}
	m.menu = &menu{
		title: "Not started",
		text:  func() string { return explain(err) },
		items: fixedItems(items),
		close: m.abandon,
	}
}
