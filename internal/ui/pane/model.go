package pane

import (
	"fmt"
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

type model struct {
	session *session.Session
	events  Events
	sought  Finder // until the user scrolls
	feed    *feed
	view    view

	loading bool
	whole   bool // the history is all there, or on its way
	toStart bool // and is to be shown from its start
	stopped bool
	status  exit.Status
}

func (m *model) Init() tea.Cmd {
	if m.sought != nil {
		return m.load(nil)
	}
	return m.load(new(recent))
}

func (m *model) load(last *int) tea.Cmd {
	m.feed.stop()
	m.feed, m.loading, m.whole = startFeed(m.events, m.session, last), true, last == nil
	return m.feed.await
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		const headerAndFooter = 2
		if m.view.height = max(msg.Height-headerAndFooter, 1); m.view.layout.Width != msg.Width {
			m.view.layout.Width = msg.Width
			if m.view.reset(m.view.events); m.sought != nil {
				m.view.seek(m.sought)
			}
		}
		m.view.scroll(0)
	case tea.KeyPressMsg:
		return m, m.press(msg.String())
	case news:
		if msg.from == m.feed {
			m.receive(msg)
			return m, m.feed.await
		}
	}
	return m, nil
}

func (m *model) receive(n news) {
	if !n.history {
		m.view.add(n.events...)
	} else if len(n.events) > 0 || n.err == nil {
		m.view.reset(n.events)
		m.whole = m.whole || len(n.events) < recent
		if m.toStart {
			m.view.scroll(-len(m.view.lines))
		} else if m.sought != nil {
			m.view.seek(m.sought)
		}
	}
	if m.loading, m.stopped = false, n.err != nil; m.stopped {
		failure := exit.From(n.err)
		m.view.add(event.Event{Kind: event.Error, Type: event.Damaged, Text: "the tail stopped: " + failure.Message})
	}
}

func (m *model) press(key string) tea.Cmd {
	v, by := &m.view, 0
	switch key {
	case "esc", "q", "ctrl+t":
		return tea.Quit
	case "ctrl+c":
		m.status = exit.Cancelled
		return tea.Quit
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
	m.sought = nil
	m.toStart = key == "home" || key == "g"
	if by < 0 && v.top == 0 && !m.whole && !m.loading && !m.stopped {
		return m.load(nil)
	}
	return nil
}

func (m *model) View() tea.View {
	lines := make([]string, 1+m.view.height)
	lines[0] = m.view.layout.Heading(m.session)
	copy(lines[1:], m.view.visible())
	screen := tea.NewView(strings.Join(append(lines, m.footer()), "\n"))
	screen.AltScreen = true
	return screen
}

// footer has the keys, of which the last give way, and the state.
func (m *model) footer() string {
	v, state := &m.view, "live"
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
	left, _ := printable.Pack(keys, v.layout.Width-printable.Width("  "+state+" "))
	gap := strings.Repeat(" ", max(v.layout.Width-printable.Width(left+state+" "), 0))
	// Reverse video is no colour, and is all that sets the footer apart.
	return render.Reverse.Paint(left + gap + state + " ")
}
