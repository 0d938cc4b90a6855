package launcher

import (
	"time"

	"ompkit/internal/conversation/search"
	"ompkit/internal/launch"
	"ompkit/internal/machine"
	"ompkit/internal/session"
	"ompkit/internal/ui/pane"
	"ompkit/internal/ui/picker"
	"ompkit/internal/ui/screen"
	"ompkit/internal/ui/transcript"
)

// history is the picker, and the sessions that it shows.
type history struct {
	picker picker.Picker
	pane   pane.Pane

	// prefetched delivers a listing that was begun while the user was still in the generator. It is nil once used.
	prefetched   chan listResult
	prefetchedAt time.Time
}

type listResult struct {
	listing *machine.Listing
	err     error
}

func (l Launcher) newHistory() *history {
	return &history{
		picker: picker.Picker{
			List:      l.shown().List,
			WatchOpen: l.shown().WatchOpen,
			Absent:    l.shown().Absent,
			Adapters:  l.Machine.Planner().Agents.Adapters(),
			Render:    l.View,
			Colour:    l.Colour,
			All:       l.All,
			AllLabel:  l.AllLabel,
			Fork:      l.Request.Fork,
			AsCurrent: l.Request.AsCurrent,
			Scripted:  l.Scripted,
			Peek:      l.Machine.Planner().Config.History.Peek,
			Query:     screen.Line{}.Insert(l.Filter),
		},
		pane: pane.Pane{
			Subagents: l.shown().Subagents,
			Search:    l.Search,
			Layout:    transcript.Layout{Colour: l.Colour, Location: time.Local},
		},
	}
}

// prefetch begins to list the sessions, so that an early Tab does not have to wait for them.
func (h *history) prefetch() {
	prefetched := make(chan listResult, 1)
	h.prefetched = prefetched
	h.prefetchedAt = time.Now()
	go func() {
		listing, err := h.picker.List()
		prefetched <- listResult{listing, err}
	}()
}

// read lists the sessions. A prefetched listing serves only once, and only while it is fresh.
func (h *history) read() (*machine.Listing, error) {
	const freshFor = 2 * time.Second
	prefetched := h.prefetched
	h.prefetched = nil
	if prefetched != nil && time.Since(h.prefetchedAt) < freshFor {
		result := <-prefetched
		return result.listing, result.err
	}
	return h.picker.List()
}

// browse shows the sessions as they are now, until the user asks for something that the history cannot do itself.
func (h *history) browse(on *screen.Screen) (picker.Action, launch.Target, error) {
	listing, err := h.read()
	if err != nil {
		return picker.Stay, launch.Target{}, err
	}
	h.picker.SetListing(listing)
	for {
		action, row, err := h.picker.Pick(on)
		switch {
		case err == nil && action == picker.Read:
			err = h.show(on, row.Session)
		case err == nil && (action == picker.Choose || action == picker.Customize):
			return action, h.picker.Listing().Target(row.Session), nil
		}
		if err != nil || action != picker.Read {
			return action, launch.Target{}, err
		}
	}
}

// show opens a session's conversation, at the words that the history is searching for if there are any.
func (h *history) show(on *screen.Screen, s *session.Session) error {
	listing := h.picker.Listing()
	if listing == nil {
		var err error
		if listing, err = h.read(); err != nil {
			return err
		}
	}
	shown := h.pane
	if words := h.picker.Searched(); words != nil {
		shown.Search = words
		shown.Searches = search.WasSaid
	}
	shown.Events = pane.From(listing.Reader)
	return shown.Show(on, s)
}

// showHistory gives the screen to the history, and then does what the user has asked for there.
func (m *model) showHistory(on *screen.Screen) error {
	m.labelHistory()
	action, target, err := m.history.browse(on)
	if err != nil {
		return err
	}
	m.leaveHistory(action, target)
	return nil
}

// leaveHistory does what the user has closed the history for.
func (m *model) leaveHistory(action picker.Action, target launch.Target) {
	m.next = toGenerator
	r := m.requestFor(target)
	switch {
	case action == picker.Choose && target.Far != nil:
		m.finish(Launched{Checked: launch.Joining(m.ResumeThere(r))})
	case action == picker.Choose:
		m.try(r, toHistory)
	case action == picker.Join:
		m.joinFocused()
	case action == picker.Customize:
		m.request = r
		m.focusedDial = modelDial
	case action == picker.Back && !m.generatorSeen:
		m.quit()
	}
}
