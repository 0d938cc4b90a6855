package monitor

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/board"
	"ompkit/internal/machine"
	"ompkit/internal/session/status"
	"ompkit/internal/ui/screen"
)

// tick has the times on the screen brought up to date.
type tick struct{}

// Init tells the guard that there is a board to look at.
func (m *Monitor) Init() tea.Cmd {
	m.guard.Shown(time.Now())
	return func() tea.Msg { return screen.Wake{} }
}

// Update takes in one message.
func (m *Monitor) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.action != stay {
		// The model is quitting, and ignores keys that were read along with the one that left.
		return m, nil
	}
	m.Render.Now = time.Now()
	switch msg := msg.(type) {
	case screen.Wake:
		m.jobs.Apply()
	case tea.WindowSizeMsg:
		m.width = msg.Width
		m.height = msg.Height
	case tea.MouseClickMsg:
		m.click(msg)
	case tea.MouseWheelMsg:
		m.focusOn(m.at + screen.WheelStep(msg))
	case tea.KeyPressMsg:
		m.press(msg)
	}
	if m.action != stay {
		return m, tea.Quit
	}
	m.top = screen.ScrolledTop(m.top, m.at, len(m.entries), m.layout().rows)
	m.peekAtFocused()
	return m, tea.Batch(m.bell(), m.nextTick())
}

func (m *Monitor) bell() tea.Cmd {
	if !m.isBellDue {
		return nil
	}
	m.isBellDue = false
	return tea.Raw("\a")
}

// nextTick asks for a tick, unless one is to come soon enough.
func (m *Monitor) nextTick() tea.Cmd {
	pause := m.Render.NextTick(m.entries)
	due := m.Render.Now.Add(pause)
	if m.tickAt.After(m.Render.Now) && !m.tickAt.After(due) {
		return nil
	}
	m.tickAt = due
	return tea.Tick(pause, func(time.Time) tea.Msg { return tick{} })
}

// take shows the entries of a new look. The focus stays on its session, or else on its process.
func (m *Monitor) take(entries []board.Entry) {
	for _, e := range entries {
		earlier := board.Same(m.entries, e.Identity())
		wasWaiting := earlier != nil && earlier.State == status.Waiting && earlier.Since.Equal(e.Since)
		isItsMachine := func(a machine.Absence) bool { return a.Name == e.Machine() && a.IsAwaited }
		isFirstLook := !m.hasLooked || slices.ContainsFunc(m.absent, isItsMachine)
		if !isFirstLook && e.State == status.Waiting && !wasWaiting {
			m.isBellDue = true
		}
	}

	focused := m.focused()
	before := m.neighbours()
	m.entries = entries
	m.hasLooked = true
	if focused == nil {
		m.focusOn(0)
		m.guard.Shown(time.Now())
		return
	}
	at := slices.IndexFunc(entries, func(e board.Entry) bool { return e.Identity() == focused.Identity() })
	if at < 0 && !focused.InDaemon {
		at = slices.IndexFunc(entries, func(e board.Entry) bool {
			return e.Process.PID == focused.Process.PID && e.Machine() == focused.Machine()
		})
	}
	if at < 0 {
		m.focusOn(m.at)
		m.guard.Replaced(time.Now())
		return
	}
	m.focusOn(at)
	if m.neighbours() != before { // A move and an Enter may be under way, and meant for the row that was there.
		m.guard.Shown(time.Now())
	}
}

// neighbours returns the entries above and below the focus.
func (m *Monitor) neighbours() (around [2]board.Identity) {
	for i, at := range []int{m.at - 1, m.at + 1} {
		if at >= 0 && at < len(m.entries) {
			around[i] = m.entries[at].Identity()
		}
	}
	return around
}

// focused returns the entry that has the focus, or nil if there is none.
func (m *Monitor) focused() *board.Entry {
	if m.at >= len(m.entries) {
		return nil
	}
	return &m.entries[m.at]
}

func (m *Monitor) focusOn(index int) { m.at = max(min(index, len(m.entries)-1), 0) }

// click only moves the focus, so that no click can take the user away.
func (m *Monitor) click(click tea.MouseClickMsg) {
	l := m.layout()
	line := click.Y - l.firstRow
	if click.Button == tea.MouseLeft && line >= 0 && line < l.rows && m.top+line < len(m.entries) {
		m.focusOn(m.top + line)
	}
}

func (m *Monitor) press(key tea.KeyPressMsg) {
	name := key.String()
	verdict := m.guard.Judge(screen.Press{Launches: name == "enter", Letter: key.Text != ""}, time.Now())
	if verdict == screen.RowReplaced {
		m.notice = screen.ListChanged
	}
	if verdict != screen.Meant {
		return
	}
	m.notice = ""
	if !m.move(name) && !m.act(name) && key.Text != "" {
		m.guard.BeginWord(time.Now())
	}
}

// move obeys a key that moves the focus, and reports whether it was one.
func (m *Monitor) move(key string) bool {
	page := max(m.layout().rows-1, 1)
	switch key {
	case "up", "k", "ctrl+p":
		m.focusOn(m.at - 1)
	case "down", "j", "ctrl+n":
		m.focusOn(m.at + 1)
	case "pgup":
		m.focusOn(m.at - page)
	case "pgdown":
		m.focusOn(m.at + page)
	case "home", "g":
		m.focusOn(0)
	case "end", "G":
		m.focusOn(len(m.entries))
	default:
		return false
	}
	return true
}

// act obeys any other key, and reports whether it has a meaning.
func (m *Monitor) act(key string) bool {
	focused := m.focused()
	switch {
	case key == "q", key == "esc":
		m.action = leave
	case key == "ctrl+c":
		m.action = cancel
	case key == "ctrl+v":
		m.Peek = !m.Peek
	case focused == nil:
		return false
	case key == "enter" && focused.CanBeJoined():
		m.action = join
	case key == "enter":
		m.notice = "no pane is proven to be its own"
	case key == "ctrl+t" && focused.Path != "":
		m.action = read
	case key == "ctrl+t":
		m.notice = nothingToRead(focused)
	default:
		return false
	}
	return true
}

func nothingToRead(e *board.Entry) string {
	if e.ID == "" {
		return "which session it has open is not known"
	}
	return "it has saved no conversation yet"
}
