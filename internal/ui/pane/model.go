package pane

import (
	tea "charm.land/bubbletea/v2"

	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
)

// recent is how many events the pane opens on, so that it opens at once. The
// rest are read when the user scrolls to the top, or looks for something.
const recent = 500

// model is one session on the screen.
type model struct {
	session *session.Session
	events  Events
	feed    *feed
	view    view
	// depth is how many sessions lie behind this one on the stack.
	depth int

	// finder is nil if there is no search, and prompt is nil unless one is being typed.
	finder *finder
	prompt *prompt

	loading bool
	// hasAllHistory says that the history is all there, or on its way.
	hasAllHistory bool
	// whenLoaded finishes a key that needs the history which is on its way. It may be nil.
	whenLoaded func()
	// stopped says that the tail has ended with an error.
	stopped bool
	// interrupted says that it is waiting for the session's machine to answer again.
	interrupted bool
	// notice takes the place of the keys in the footer until the next key.
	notice string
}

func (m *model) start() tea.Cmd {
	if m.finder != nil {
		return m.load(nil)
	}
	return m.load(new(recent))
}

// load replaces the feed with one that begins with the last so many events, or with all if last is nil.
func (m *model) load(last *int) tea.Cmd {
	m.feed.stop()
	m.feed = startFeed(m.events, m.session, last)
	m.loading = true
	m.hasAllHistory = last == nil
	return m.feed.await
}

// loadTheRest reads what came before the recent events, if there is any such thing to read.
func (m *model) loadTheRest() tea.Cmd {
	if m.hasAllHistory || m.stopped {
		return nil
	}
	return m.load(nil)
}

// hasWork reports whether the search needs a turn. It waits for the history, of which it has to see all.
func (m *model) hasWork() bool { return m.finder != nil && !m.loading && m.finder.isBusy() }

func (m *model) resize(width, height int) {
	const headerAndFooter = 2
	m.keepingMatch(func() {
		m.view.height = max(height-headerAndFooter, 1)
		if m.view.layout.Width != width {
			m.view.layout.Width = width
			m.view.relayOut()
		}
		m.view.scroll(0)
	})
}

// keepingMatch makes a change to the layout, after which the current match is on the screen if it was before.
func (m *model) keepingMatch(change func()) {
	if m.finder == nil {
		change()
		return
	}
	wasShown := m.finder.showsCurrent()
	change()
	clear(m.finder.placements)
	if wasShown {
		m.finder.showCurrent()
	}
}

func (m *model) receive(u update) {
	switch {
	case !u.isHistory:
		m.view.add(u.events...)
	case len(u.events) > 0 || u.err == nil:
		// A history that failed before its first event does not replace what is on the screen.
		m.showHistory(u.events)
	}
	m.loading = false
	m.interrupted = u.interrupted
	m.stopped = u.err != nil
	if m.stopped {
		text := "the tail stopped: " + exit.From(u.err).Message
		m.view.add(event.Event{Kind: event.Error, Type: event.Damaged, Text: text})
	}
}

func (m *model) showHistory(events []event.Event) {
	wasEmpty := len(m.view.events) == 0
	earlier := m.view.extend(events)
	if wasEmpty {
		earlier = 0
	}
	if len(events) < recent {
		m.hasAllHistory = true
	}
	if m.finder != nil {
		m.finder.restart(earlier)
	}
	if m.prompt != nil {
		m.prompt.window.event += earlier
		if m.prompt.finder != nil {
			m.prompt.finder.restart(earlier)
		}
	}
	if m.whenLoaded != nil {
		m.whenLoaded()
		m.whenLoaded = nil
	}
}

func (m *model) press(key string) tea.Cmd {
	v := &m.view
	switch key {
	case "/":
		return m.openPrompt()
	case "n":
		m.goToMatch(1)
	case "N":
		m.goToMatch(-1)
	case "tab":
		return m.withAllHistory(func() { v.goToCall(1) })
	case "shift+tab":
		return m.withAllHistory(func() { v.goToCall(-1) })
	case "u":
		m.keepingMatch(func() {
			v.layout.Unfold = !v.layout.Unfold
			v.top = v.startOf(v.eventAt(v.top))
			v.relayOut()
		})
	case "up", "k", "ctrl+p":
		return m.scroll(-1)
	case "down", "j", "ctrl+n":
		return m.scroll(1)
	case "pgup", "b", "ctrl+b":
		return m.scroll(-v.height)
	case "pgdown", "space", "ctrl+f":
		return m.scroll(v.height)
	case "ctrl+u":
		return m.scroll(-max(v.height/2, 1))
	case "ctrl+d":
		return m.scroll(max(v.height/2, 1))
	case "home", "g":
		return m.withAllHistory(func() { v.scroll(-len(v.lines)) })
	case "end", "G":
		return m.scroll(len(v.lines))
	}
	return nil
}

func (m *model) scroll(by int) tea.Cmd {
	m.view.scroll(by)
	m.whenLoaded = nil
	if by < 0 && m.view.top == 0 && !m.loading {
		return m.loadTheRest()
	}
	return nil
}

// withAllHistory does something as soon as the whole conversation is there.
func (m *model) withAllHistory(do func()) tea.Cmd {
	load := m.loadTheRest()
	if m.loading {
		m.whenLoaded = do
	} else {
		do()
	}
	return load
}

func (m *model) goToMatch(step int) {
	if m.finder == nil {
		m.notice = "press / to search"
		return
	}
	m.finder.move(step)
}
