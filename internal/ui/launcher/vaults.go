package launcher

import (
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/launch"
	"ompkit/internal/sys/printable"
)

// showVaults opens the vault manager.
func (m *model) showVaults() {
	m.menu = m.vaultMenu(m.request, func(it *item) {
		it.enter = "select " + it.label
		it.do = func() {
			m.selectVault(it.value)
			m.closeMenu()
		}
	})
	m.menu.close = m.closeMenu
	m.menu.keys["v"] = func(item) { m.closeMenu() }
}

// vaultMenu lists the vaults, with what is known of each for a request's account. It calls fill to give each item its
// action, and leaves it to the caller to say how the menu closes.
func (m *model) vaultMenu(r launch.Request, fill func(*item)) *menu {
	names := m.planner.Config.VaultNames()
	u := &menu{title: "Vaults", hints: []string{"c: check"}, focus: slices.Index(names, r.Vault())}
	u.items = func(string) []item {
		items := make([]item, len(names))
		for i, name := range names {
			status := listingStatus(m.answersFor(r.InVault(name)).models)
			items[i] = item{option: option{value: name, label: name, detail: status}, current: name == r.Vault()}
			fill(&items[i])
		}
		return items
	}
	u.keys = map[string]func(item){"c": func(it item) { m.checkVault(r, it.value) }}
	u.text = func() string {
		_, focused := u.look()
		return m.describeVault(r, focused.value)
	}
	return u
}

// describeVault says where a vault's logins come from and, if its last check has failed, why.
func (m *model) describeVault(r launch.Request, name string) string {
	vault, err := m.planner.Config.Vault(name)
	if err != nil {
		return err.Error()
	}
	about := m.tunerTitle() + "'s current login. Add others as [vaults.NAME] in config.toml."
	if vault != nil {
		about = vault.BrokerURL + ", with the token in " + m.tilde(vault.TokenFile)
	}
	if err := m.answersFor(r.InVault(name)).models.err; err != nil {
		about += "\n" + err.Error()
	}
	return about
}

func (m *model) checkVault(r launch.Request, vault string) {
	r = r.InVault(vault)
	refresh(m.jobs, &m.answersFor(r).models, r, m.planner.Models)
}

// listingStatus says how far the listing of a vault's models has come, and what it has found.
func listingStatus(models answer[agent.Model]) string {
	switch {
	case models.asking:
		return "checking…"
	case models.err != nil:
		return "failed"
	case !models.asked:
		return "not checked"
	}
	var providers []string
	for _, model := range models.value {
		providers = append(providers, model.Provider)
	}
	slices.Sort(providers)
	status := "ok, " + printable.Count(len(models.value), "model")
	if names := strings.Join(slices.Compact(providers), ", "); names != "" {
		status += ": " + names
	}
	return status
}
