package pane

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// recent is how many events the pane opens on, so that it opens at once. The
// rest are read when the user scrolls to the top.
const recent = 500

// model is one session on the screen.
type model struct {
	session *session.Session
	events  Events
	feed    *feed
	view    view
	// findMatch keeps the window on a search's first match. It is dropped when the user scrolls.
	findMatch Finder

	loading bool
	// hasAllHistory says that the history is all there, or on its way.
	hasAllHistory bool
	// wantsStart says that the history is to be shown from its start when it comes.
	wantsStart bool
	// stopped says that the tail has ended with an error.
	stopped bool
	// notice takes the place of the keys in the footer until the next key.
	notice string
}

func (m *model) start() tea.Cmd {
	if m.findMatch != nil {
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

func (m *model) resize(width, height int) {
	const headerAndFooter = 2
	m.view.height = max(height-headerAndFooter, 1)
	if m.view.layout.Width != width {
		m.view.layout.Width = width
		m.view.reset(m.view.events)
		if m.findMatch != nil {
			m.view.seek(m.findMatch)
		}
	}
	m.view.scroll(0)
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
	m.stopped = u.err != nil
	if m.stopped {
		text := "the tail stopped: " + exit.From(u.err).Message
		m.view.add(event.Event{Kind: event.Error, Type: event.Damaged, Text: text})
	}
}

func (m *model) showHistory(events []event.Event) {
	m.view.reset(events)
	if len(events) < recent {
		m.hasAllHistory = true
	}
	switch {
	case m.wantsStart:
		m.view.scroll(-len(m.view.lines))
	case m.findMatch != nil:
		m.view.seek(m.findMatch)
	}
}

func (m *model) press(key string) tea.Cmd {
	v := &m.view
	var by int
	switch key {
	case "tab":
		v.goToCall(1)
	case "shift+tab":
		v.goToCall(-1)
	case "u":
		v.layout.Unfold = !v.layout.Unfold
		v.reset(v.events)
		return nil
	case "up", "k", "ctrl+p":
		by = -1
	case "down", "j", "ctrl+n":
		by = 1
	case "pgup", "b", "ctrl+b":
		by = -v.height
	case "pgdown", "space", "ctrl+f":
		by = v.height
	case "ctrl+u":
		by = -max(v.height/2, 1)
	case "ctrl+d":
		by = max(v.height/2, 1)
	case "home", "g":
		by = -len(v.lines)
	case "end", "G":
		by = len(v.lines)
	default:
		return nil
	}
	v.scroll(by)
	m.findMatch = nil
	m.wantsStart = key == "home" || key == "g"
	// The calls of sub-agents may all lie further back than what has been read.
	needsMore := (by < 0 && v.top == 0) || strings.HasSuffix(key, "tab")
	if needsMore && !m.hasAllHistory && !m.loading && !m.stopped {
		return m.load(nil)
	}
	return nil
}

func (m *model) draw() tea.View {
	lines := make([]string, 1+m.view.height)
	lines[0] = m.view.layout.Heading(m.session)
	copy(lines[1:], m.view.visible())
	screen := tea.NewView(strings.Join(append(lines, m.footer()), "\n"))
	screen.AltScreen = true
	return screen
}

// footer returns a line with the keys and the tail's state. The last keys give way if it is too narrow for all.
func (m *model) footer() string {
	v := &m.view
	state := "live"
	switch {
	case m.loading:
		state = "reading…"
	case m.stopped:
		state = "stopped"
	case !v.following:
		state = fmt.Sprintf("%d below", len(v.lines)-v.top-v.height)
	}
	keys := []string{" esc: back", "u: unfold", "↑↓ pgup pgdn: scroll", "g G: start, end"}
	if v.layout.Unfold {
		keys[1] = "u: fold"
	}
	if len(v.subagentCalls) > 0 {
		keys = slices.Insert(keys, 1, "tab: next sub-agent")
	}
	if v.markedCall() >= 0 {
		keys = slices.Insert(keys, 1, "enter: open sub-agent")
	}
	if m.notice != "" {
		keys = []string{" " + m.notice}
	}
	left, _ := printable.Pack(keys, v.layout.Width-printable.Width("  "+state+" "))
	gap := strings.Repeat(" ", max(v.layout.Width-printable.Width(left+state+" "), 0))
	// Reverse video is no colour, and is all that sets the footer apart.
	return render.Reverse.Paint(left + gap + state + " ")
}
