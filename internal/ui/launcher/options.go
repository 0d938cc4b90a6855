package launcher

import (
	"slices"
	"strings"
)

func (m *model) closeMenu() { m.menu = nil }

// showOptions lists what a dial can be turned to, for when there is too much to turn through.
func (m *model) showOptions(name string) {
	// The dial is looked up for each use, since its options grow when OMP answers.
	current := func() dial {
		all := m.dials()
		return all[indexOfDial(all, name)]
	}
	opened := current()
	if opened.name != name || opened.set == nil {
		m.ignoreTyping()
		m.notice = "the " + name + " cannot be changed here"
		return
	}
	m.focusedDial = name
	m.menu = &menu{title: "Choose the " + name, prompt: "search", focus: opened.index(), close: m.closeMenu}
	m.menu.text = func() string { return current().note }
	m.menu.items = func(query string) []item {
		d := current()
		return searchOptions(d.options, query, d.takesAnyValue, func(it *item) {
			it.current = it.value == d.value
			it.enter = "choose " + it.label
			it.do = func() {
				d.set(it.value)
				m.closeMenu()
			}
		})
	}
}

// searchOptions returns an item for each option that matches a query and, where any value will do, one for the query
// itself. It calls fill to give each item its action.
func searchOptions(options []option, query string, takesAnyValue bool, fill func(*item)) []item {
	items := make([]item, len(options))
	for i, o := range options {
		items[i].option = o
	}
	items = matching(items, query)

	typed := strings.TrimSpace(query)
	exact := slices.IndexFunc(items, func(it item) bool { return it.value == typed })
	switch {
	case typed == "":
		// Without a query, the options keep their order.
	case exact > 0:
		// An exact match goes first, so that typing "acme/one" does not choose "acme/a-better-one".
		items[0], items[exact] = items[exact], items[0]
	case exact < 0 && takesAnyValue && !strings.Contains(typed, " ") && typed[0] != '-':
		items = append(items, item{option: option{value: typed, label: typed, detail: "as typed"}})
	}
	for i := range items {
		fill(&items[i])
	}
	return items
}
