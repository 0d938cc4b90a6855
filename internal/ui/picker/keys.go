package picker

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/ui/screen"
)

// Init tells the guard that there is a list to look at.
func (p *Picker) Init() tea.Cmd {
	if p.action != Stay {
		return tea.Quit // A key that was typed ahead has closed the list already.
	}
	p.guard.Shown(p.now())
	return func() tea.Msg { return screen.Wake{} }
}

// Update takes in one message.
func (p *Picker) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if p.action != Stay {
		// The model is quitting, and ignores keys that were read along with the one that left.
		return p, nil
	}
	switch msg := msg.(type) {
	case screen.Wake:
		p.takeResults()
	case tea.WindowSizeMsg:
		p.width = msg.Width
		p.height = msg.Height
	case tea.PasteMsg:
		p.edit(p.Query.Insert(msg.Content))
	case tea.MouseClickMsg:
		p.click(msg)
	case tea.MouseWheelMsg:
		p.wheel(msg)
	case tea.KeyPressMsg:
		p.notice = ""
		p.press(msg)
	}
	if p.action != Stay {
		return p, tea.Quit
	}
	p.list.scrollTo(p.layout().rows)
	p.askAboutScreen()
	return p, nil
}

// takeResults makes the changes that jobs have posted, and tells the guard if they have moved anything near the focus.
func (p *Picker) takeResults() {
	before := p.list.surroundings()
	listing := p.list.listing
	wouldJoin := p.enterAction() == Join
	p.jobs.Apply()
	if p.list.isStale {
		p.arrange()
	}
	after := p.list.surroundings()
	if before.focused != after.focused {
		p.list.wanted = nil // The user now sees another focus, and no later key should take that away.
	}
	// The first hit of a search is what the user is waiting for, and so is no surprise.
	isFirstHit := before.focused == "" && listing == p.list.listing
	switch {
	case before.focused != after.focused && !isFirstHit:
		p.guard.Replaced(p.now())
	case wouldJoin && p.enterAction() != Join: // A key that was meant to go to a session must not start an agent.
		p.guard.Replaced(p.now())
	case before != after:
		p.guard.Shown(p.now())
	}
}

// askAboutScreen starts the reading that the rows on the screen call for, unless it has been done.
func (p *Picker) askAboutScreen() {
	visible := p.list.visible(p.layout().rows)
	p.refresher.show(visible)
	p.peekAt(visible)
	p.findLines()
	p.inspector.follow(p.list.focused())
}

func (p *Picker) press(key tea.KeyPressMsg) {
	if !p.close(key.String()) && !p.move(key.String()) && !p.toggle(key.String()) {
		p.edit(p.Query.Press(key))
	}
}

// close obeys a key that closes the list, and reports whether it was one.
func (p *Picker) close(key string) bool {
	onRow := func(action Action) {
		if p.list.focused() != nil {
			p.action = action
		}
	}
	switch {
	case key == "enter":
		if p.judge() == screen.Meant {
			onRow(p.enterAction())
		}
	case key == "ctrl+t":
		onRow(Read)
	case key == "ctrl+e" && !p.Standalone && p.list.focused() != nil && p.list.focused().Far != nil:
		p.notice = "the dials are this machine's; flags can change a setup there"
	case key == "ctrl+e" && !p.Standalone:
		if p.judge() != screen.RowReplaced { // The generator is still to come, so an early key does no harm.
			onRow(Customize)
		}
	case key == "tab" && !p.Standalone:
		p.action = Collapse
	case key == "esc":
		p.action = Back
	case key == "ctrl+c", key == "ctrl+g", key == "ctrl+q", key == "ctrl+d" && p.Query.Text == "":
		p.action = Cancel
	default:
		return false
	}
	return true
}

// judge asks the guard about a key that chooses the focused row.
func (p *Picker) judge() screen.Verdict {
	verdict := p.guard.Judge(screen.Press{Launches: true}, p.now())
	if verdict == screen.RowReplaced {
		p.notice = screen.ListChanged
	}
	return verdict
}

// move obeys a key that moves the focus or scrolls the inspection, and reports whether it was one.
func (p *Picker) move(key string) bool {
	page := max(p.layout().rows-1, 1)
	switch key {
	case "up", "ctrl+p", "ctrl+k":
		p.list.focusOn(p.list.at - 1)
	case "down", "ctrl+n", "ctrl+j":
		p.list.focusOn(p.list.at + 1)
	case "pgup":
		p.list.focusOn(p.list.at - page)
	case "pgdown":
		p.list.focusOn(p.list.at + page)
	case "shift+up":
		p.scrollInspection(-1)
	case "shift+down":
		p.scrollInspection(1)
	default:
		return false
	}
	return true
}

// toggle obeys a key that changes what is shown, and reports whether it was one.
func (p *Picker) toggle(key string) bool {
	switch key {
	case "ctrl+r":
		p.All = !p.All
		p.list.rearrangeForKey(p.arrange)
	case "ctrl+x":
		p.Scripted = !p.Scripted
		p.list.rearrangeForKey(p.arrange)
	case "ctrl+s":
		p.search.isOn = !p.search.isOn
		p.inspector.toggled = false
		p.takeQuery()
		p.list.rearrangeForKey(p.arrange)
	case "ctrl+v":
		p.Peek = !p.Peek
		p.inspector.toggled = false
	case "ctrl+f":
		p.Fork = !p.Fork && !p.Standalone
	case "ctrl+y":
		p.AsCurrent = !p.AsCurrent && !p.Standalone
	case "ctrl+o":
		p.inspector.toggled = !p.inspector.toggled
	case "ctrl+l":
		p.refresher.hurry()
	default:
		return false
	}
	return true
}

// edit takes the query as a key has left it. Another query starts from its first row.
func (p *Picker) edit(query screen.Line) {
	changed := strings.TrimSpace(query.Text) != strings.TrimSpace(p.Query.Text)
	p.Query = query
	if changed {
		p.takeQuery()
		p.list.forgetFocus()
		p.arrange()
	}
}

// click only moves the focus, so that no click can launch.
func (p *Picker) click(click tea.MouseClickMsg) {
	l := p.layout()
	line := click.Y - l.firstRow
	onRow := click.X < l.listWidth && line >= 0 && line < len(p.list.visible(l.rows))
	if click.Button == tea.MouseLeft && onRow {
		p.list.focusOn(p.list.top + line)
	}
}

func (p *Picker) wheel(wheel tea.MouseWheelMsg) {
	step := screen.WheelStep(wheel)
	if l := p.layout(); wheel.X >= l.listWidth || wheel.Y >= l.listHeight {
		p.scrollInspection(step)
	} else {
		p.list.focusOn(p.list.at + step)
	}
}
