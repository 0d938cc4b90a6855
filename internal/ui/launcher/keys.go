package launcher

import (
	"slices"

	"ompkit/internal/launch/dials"
)

// pressInGenerator obeys a key while no menu is open, and reports whether the key has a meaning there.
func (m *model) pressInGenerator(key string) bool {
	all := m.dials()
	at := indexOfDial(all, m.focusedDial)
	switch key {
	case "enter":
		if m.problem == nil || m.needsAnswer() {
			m.try(m.request, toGenerator)
		}
	case "u":
		m.startSandbox()
	case "x":
		m.request = m.withoutTarget()
		m.replan()
	case "c":
		if m.request.Resume == nil {
			return false
		}
		m.request.AsCurrent = !m.request.AsCurrent
		m.replan()
	case "tab":
		m.next = toHistory
	case "b":
		m.next = toBoard
	case "q", "esc":
		m.quit()
	case "?":
		m.showKeys()

	case "up", "k", "ctrl+p":
		m.focusedDial = all[(at+len(all)-1)%len(all)].name
	case "down", "j", "ctrl+n":
		m.focusedDial = all[(at+1)%len(all)].name
	case "left", "h":
		all[at].turn(-1)
	case "right", "l":
		all[at].turn(1)
	case "space":
		m.showOptions(all[at].name)
	case "/":
		m.showOptions(modelDial)
	case "p", "r", "v":
		m.pressPanel(key)
	default:
		return false
	}
	return true
}

// pressPanel obeys the keys for the routing, the usage and the vaults, which only a tuned agent has.
func (m *model) pressPanel(key string) {
	if !m.isTuned() {
		m.notice = "routing, usage and vaults are " + m.tunerTitle() + "'s"
		if !m.hasTuner() {
			m.notice += ", which is not installed"
		}
		return
	}
	switch key {
	case "p":
		m.toggleRouting()
	case "r":
		m.refreshUsage()
	case "v":
		m.showVaults()
	}
}

func (m *model) toggleRouting() {
	folded := !m.request.Dials.Folded
	m.change(func(d dials.Dials) dials.Dials {
		d.Folded = folded
		return d
	})
}

// refreshUsage asks for the models again too if listing them has failed, so that one key retries both.
func (m *model) refreshUsage() {
	known := m.answersFor(m.request)
	refresh(m.jobs, &known.usage, m.request, m.planner.Usage)
	if known.models.err != nil {
		refresh(m.jobs, &known.models, m.request, m.planner.Models)
	}
}

func (m *model) startSandbox() {
	sandbox, err := m.planner.Sandbox()
	if err != nil {
		m.notice = err.Error()
		return
	}
	m.finish(Launched{Checked: sandbox})
}

// canSearchModels reports whether the request's agent is installed, and has a model that can be chosen here.
func (m *model) canSearchModels() bool {
	isModel := func(d dial) bool { return d.name == modelDial && d.set != nil }
	return slices.Contains(m.installedAgents, m.request.Agent()) && slices.ContainsFunc(m.dials(), isModel)
}

// keyHelp is a line of the help that the ? key shows.
type keyHelp struct{ keys, meaning string }

// keyList returns the help, without the keys for programs that are not installed.
func (m *model) keyList() []keyHelp {
	list := []keyHelp{
		{"enter", "do what the bottom line says"},
		{"↑ ↓ k j", "move between the dials"},
		{"← → h l", "turn a dial"},
		{"space", "list a dial's values"},
	}
	if m.canSearchModels() {
		list = append(list, keyHelp{"/", "search the models"})
	}
	list = append(list,
		keyHelp{"tab", "open or collapse the history"},
		keyHelp{"b", "open the board of open sessions"},
		keyHelp{"ctrl-e", "in history: resume, customize first"},
		keyHelp{"c", "resume it as launched, or with the current setup"},
		keyHelp{"x", "clear the session to resume"},
	)
	if m.hasTuner() {
		list = append(list,
			keyHelp{"p", "fold the routing"},
			keyHelp{"r", "refresh the usage"},
			keyHelp{"v", "see, check and select vaults"},
		)
	}
	if m.sandbox != "" {
		list = append(list, keyHelp{"u", "start a new session in the " + m.sandbox + " sandbox"})
	}
	return append(list, keyHelp{"q esc", "leave"})
}

func (m *model) showKeys() {
	var items []item
	for _, entry := range m.keyList() {
		items = append(items, item{
			option: option{label: entry.keys, detail: entry.meaning},
			enter:  "close this list",
			do:     m.closeMenu,
		})
	}
	m.menu = &menu{
		title: "Keys",
		items: fixedItems(items),
		keys:  map[string]func(item){"?": func(item) { m.closeMenu() }},
		close: m.closeMenu,
	}
}
