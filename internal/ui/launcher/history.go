package launcher

import (
	"strings"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/launch"
	"ompkit/internal/machine"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/pane"
	"ompkit/internal/ui/picker"
	"ompkit/internal/ui/screen"
	"ompkit/internal/ui/transcript"
)

// history is the picker, and the sessions that it shows.
type history struct {
	picker picker.Picker
	list   func() (*machine.Listing, error)
	pane   pane.Pane

	early   chan listed // a listing begun while the user was still in the generator
	earlyAt time.Time
}

type listed struct {
	*machine.Listing
	err error
}

func (l Launcher) newHistory() *history {
	return &history{
		list: l.Machine.List, pane: pane.Pane{Events: l.Machine.Events, FindMatch: l.FindMatch, Layout: transcript.Layout{Colour: l.Colour, Location: time.Local}},
		picker: picker.Picker{All: l.All, AllLabel: l.AllLabel, Query: l.Filter, View: l.View, Colour: l.Colour},
	}
}

func (h *history) prefetch() {
	early := make(chan listed, 1)
	h.early, h.earlyAt = early, time.Now()
	go func() {
		listing, err := h.list()
		early <- listed{listing, err}
	}()
}

func (h *history) read() (*machine.Listing, error) {
	const fresh = 2 * time.Second
	early := h.early
	if h.early = nil; early != nil && time.Since(h.earlyAt) < fresh {
		result := <-early
		return result.Listing, result.err
	}
	return h.list()
}

// browse shows the sessions as they are now, until the user asks for something that the history cannot do itself.
func (h *history) browse(on *screen.Screen) (action picker.Action, target launch.Target, err error) {
	listing, err := h.read()
	for err == nil {
		var row session.Row
		h.picker.View.Now = time.Now()
		switch action, row, err = h.picker.Pick(on, listing.Rows, listing.Here); {
		case err != nil:
		case action == picker.Refresh:
			listing, err = h.read()
		case action == picker.Read:
			err = h.pane.Show(on, row.Session)
		case action == picker.Choose || action == picker.Customize:
			return action, listing.Target(row.Session), nil
		default:
			return action, target, nil
		}
	}
	return action, target, err
}

// labelHistory has the picker say what Enter will do there, and with what.
func (m *model) labelHistory() {
	p, r := &m.history.picker, m.request
	p.EnterLabel, p.Pending = "resume focused", nil
	if m.Pretend != "" {
		p.EnterLabel += " (" + m.Pretend + ")"
	}
	if r.Resume != nil {
		p.Pending = r.Resume.Session
	}
	var setup, notes []string
	if r.Vault() != config.BuiltinVault {
		setup = append(setup, "vault "+r.Vault())
	}
	if r.Preset() != config.NoPreset {
		setup = append(setup, "preset "+r.Preset()+" but not its model")
	}
	if r.Dials.Advisor != nil {
		setup = append(setup, "advisor "+r.Dials.AdvisorState())
	}
	if setup != nil {
		notes = append(notes, m.tunerTitle()+" gets "+strings.Join(setup, ", "))
	}
	if len(r.Args) > 0 {
		notes = append(notes, "for the agent: "+printable.Shell(child.Mask(r.Args.Words())...))
	}
	p.Note = strings.Join(notes, " · ")
}

// leaveHistory does what the user has closed the history for.
func (m *model) leaveHistory(action picker.Action, target launch.Target) {
	m.next = toGenerator
	r := m.request
	r.Resume, r.Choice = &target, agent.Choice{}
	switch {
	case action == picker.Choose:
		m.try(r, toHistory)
	case action == picker.Customize:
		m.request, m.focus = r, modelDial
	case action == picker.Back && !m.seen:
		m.quit()
	}
}
