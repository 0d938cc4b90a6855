package launcher

import (
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/launch"
	"ompkit/internal/sys/printable"
)

func (m *model) closeMenu() { m.menu = nil }

// showOptions lists what a dial can be turned to, for when there is too much to turn through.
func (m *model) showOptions(name string) {
	current := func() dial {
		all := m.dials()
		return all[max(slices.IndexFunc(all, func(d dial) bool { return d.name == name }), 0)]
	}
	if d := current(); d.name != name || d.set == nil {
		m.ignoreTyping()
		m.notice = "the " + name + " cannot be changed here"
		return
	}
	m.focus = name
	m.menu = &menu{title: "Choose the " + name, prompt: "search", focus: current().index(), close: m.closeMenu}
	m.menu.text = func() string { return current().note }
	m.menu.items = func(query string) []item {
		d := current()
		return choices(d.options, query, d.open, func(it *item) {
			it.current, it.enter = it.value == d.value, "choose "+it.label
			it.do = func() { d.set(it.value); m.closeMenu() }
		})
	}
}

// choices returns the options that match a query and, where any value will do, the query itself.
func choices(options []option, query string, open bool, fill func(*item)) []item {
	items := make([]item, len(options))
	for i, o := range options {
		items[i].option = o
	}
	typed := strings.TrimSpace(query)
	items = matching(items, query)
	// Or "acme/one" could not be had for "acme/a-better-one".
	if i := slices.IndexFunc(items, func(it item) bool { return it.value == typed }); i > 0 && typed != "" {
		items[0], items[i] = items[i], items[0]
	} else if i < 0 && open && typed != "" && !strings.Contains(typed, " ") && typed[0] != '-' {
		items = append(items, item{option: option{typed, typed, "as typed"}})
	}
	for i := range items {
		fill(&items[i])
	}
	return items
}

// showVaults opens the vault manager.
func (m *model) showVaults() {
	m.menu = m.vaultMenu(m.request, func(it *item) {
		it.enter = "select " + it.label
		it.do = func() { m.selectVault(it.value); m.closeMenu() }
	})
	m.menu.close, m.menu.keys["v"] = m.closeMenu, func(item) { m.closeMenu() }
}

// vaultMenu lists the vaults, with what is known of each for a request's account.
func (m *model) vaultMenu(r launch.Request, fill func(*item)) *menu {
	cfg := m.planner.Config
	u := &menu{title: "Vaults", hints: []string{"c: check"}, focus: slices.Index(cfg.VaultNames(), r.Vault())}
	u.items = func(string) []item {
		return choices(named(cfg.VaultNames()...), "", false, func(it *item) {
			it.current, it.detail = it.value == r.Vault(), status(m.answersFor(inVault(r, it.value)).models)
			fill(it)
		})
	}
	u.keys = map[string]func(item){"c": func(it item) { m.checkVault(r, it.value) }}
	u.text = func() string {
		_, focused := u.look()
		about := m.tunerTitle() + "'s current login. Add others as [vaults.NAME] in config.toml."
		switch vault, err := cfg.Vault(focused.value); {
		case err != nil:
			return err.Error()
		case vault != nil:
			about = vault.BrokerURL + ", with the token in " + m.tilde(vault.TokenFile)
		}
		if err := m.answersFor(inVault(r, focused.value)).models.err; err != nil {
			about += "\n" + err.Error()
		}
		return about
	}
	return u
}

func inVault(r launch.Request, vault string) launch.Request {
	r.Dials.Vault = vault
	return r
}

func (m *model) checkVault(r launch.Request, vault string) {
	r = inVault(r, vault)
	refresh(m.jobs, &m.answersFor(r).models, r, m.planner.Models)
}

func status(models answer[agent.Model]) string {
	var providers []string
	for _, model := range models.value {
		providers = append(providers, model.Provider)
	}
	slices.Sort(providers)
	switch {
	case models.asking:
		return "checking…"
	case models.err != nil:
		return "failed"
	case !models.asked:
		return "not checked"
	}
	return strings.TrimSuffix("ok, "+printable.Count(len(models.value), "model")+": "+strings.Join(slices.Compact(providers), ", "), ": ")
}

var keyList = [][2]string{
	{"enter", "do what the bottom line says"},
	{"↑ ↓ k j", "move between the dials"},
	{"← → h l", "turn a dial"},
	{"space", "list a dial's values"},
	{"/", "search the models"},
	{"tab", "open or collapse the history"},
	{"ctrl-e", "in history: resume, customize first"},
	{"x", "clear the session to resume"},
	{"p", "fold the routing"},
	{"r", "refresh the usage"},
	{"v", "see, check and select vaults"},
	{"u", "start a new session in the ompu sandbox"},
	{"q esc", "leave"},
}

func (m *model) showKeys() {
	m.menu = &menu{title: "Keys", close: m.closeMenu, keys: map[string]func(item){"?": func(item) { m.closeMenu() }}}
	m.menu.items = func(string) (items []item) {
		for _, key := range keyList {
			items = append(items, item{option: option{label: key[0], detail: key[1]}, enter: "close this list", do: m.closeMenu})
		}
		return items
	}
}
