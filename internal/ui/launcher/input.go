package launcher

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/ui/screen"
)

func (m *model) disarm() { m.armedAt = m.now().Add(screen.ReactionTime) }

func (m *model) Init() tea.Cmd {
	m.replan()
	m.disarm()
	return func() tea.Msg { return wake{} }
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.next != toGenerator { // keys that were read along with the one that left
		return m, nil
	}
	before := m.menu
	switch msg := msg.(type) {
	case wake:
		m.jobs.apply()
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.PasteMsg:
		m.menu.insert(msg.Content)
	case tea.MouseClickMsg:
		if lines := m.lines(); msg.Button == tea.MouseLeft && 0 <= msg.Y && msg.Y < len(lines) && lines[msg.Y].focus != nil {
			lines[msg.Y].focus()
		}
	case tea.KeyPressMsg:
		m.press(msg)
	}
	if m.next != toGenerator {
		return m, tea.Quit
	}
	if m.menu != before {
		m.disarm()
	}
	if m.attempt == nil {
		m.seen = true
		m.askOnce()
	}
	return m, nil
}

func (m *model) press(key tea.KeyPressMsg) {
	name := key.String()
	launches, letter := name == "enter" || name == "u" && m.menu == nil, key.Text != "" && m.menu == nil
	switch {
	case (launches || letter) && m.now().Before(m.typingUntil):
		m.ignoreTyping()
		return
	case launches && m.now().Before(m.armedAt):
		m.disarm()
		return
	}
	switch m.notice, m.typingUntil = "", (time.Time{}); {
	case name == "ctrl+c":
		m.quit()
	case m.menu != nil:
		m.menu.press(key)
	case !m.pressInGenerator(name) && letter:
		m.ignoreTyping()
	}
}

// ignoreTyping is for a user who types as if to search: the u of "auth" must not start the sandbox.
func (m *model) ignoreTyping() {
	const pause = time.Second
	m.notice, m.typingUntil = "to search, press tab for sessions or / for models", m.now().Add(pause)
}
