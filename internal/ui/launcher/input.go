package launcher

import (
	tea "charm.land/bubbletea/v2"

	"ompkit/internal/ui/screen"
)

const searchHint = "to search, press tab for sessions or / for models"

func (m *model) Init() tea.Cmd {
	m.replan()
	m.guard.Shown(m.now())
	return func() tea.Msg { return screen.Wake{} }
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.next != toGenerator {
		// The model is quitting, and ignores keys that were read along with the one that left.
		return m, nil
	}
	menuBefore := m.menu
	switch msg := msg.(type) {
	case screen.Wake:
		m.jobs.Apply()
	case tea.WindowSizeMsg:
		m.width = msg.Width
		m.height = msg.Height
	case tea.PasteMsg:
		if m.menu != nil {
			m.menu.insert(msg.Content)
		}
	case tea.MouseClickMsg:
		m.click(msg)
	case tea.KeyPressMsg:
		m.press(msg)
	}
	if m.next != toGenerator {
		return m, tea.Quit
	}
	if m.menu != menuBefore {
		m.guard.Shown(m.now())
	}
	if m.attempt == nil {
		m.generatorSeen = true
		m.askOnce()
	}
	return m, nil
}

// click only moves the focus, so that no click can launch.
func (m *model) click(click tea.MouseClickMsg) {
	lines := m.lines()
	if click.Button != tea.MouseLeft || click.Y < 0 || click.Y >= len(lines) {
		return
	}
	if focus := lines[click.Y].focus; focus != nil {
		focus()
	}
}

// press obeys a key, if the guard finds that it was meant.
func (m *model) press(key tea.KeyPressMsg) {
	name := key.String()
	inGenerator := m.menu == nil
	press := screen.Press{
		Launches: name == "enter" || (inGenerator && name == "u"),
		Letter:   inGenerator && key.Text != "",
	}
	verdict := m.guard.Judge(press, m.now())
	if verdict == screen.PartOfWord {
		m.notice = searchHint
	}
	if verdict != screen.Meant {
		return
	}

	m.notice = ""
	switch {
	case name == "ctrl+c":
		m.quit()
	case inGenerator:
		hasMeaning := m.pressInGenerator(name)
		if press.Letter && !hasMeaning {
			m.ignoreTyping()
		}
	default:
		m.menu.press(key)
	}
}

// ignoreTyping is for a user who types as if to search. It says how to, and has the guard refuse the rest of the word.
func (m *model) ignoreTyping() {
	m.notice = searchHint
	m.guard.BeginWord(m.now())
}
