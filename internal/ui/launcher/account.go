package launcher

import (
	"cmp"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/launch/dials"
	"ompkit/internal/roots"
)

// accountDial returns the dial for a new session's profile or home, and whether there is anything to choose.
// Its values are the roots' directories, since two homes can have the same name.
func (m *model) accountDial(a agent.Agent) (dial, bool) {
	usual := m.planner.UsualAccount(a)
	if m.request.Resume != nil || usual == nil {
		return dial{}, false
	}
	name := a.Name()
	d := dial{name: accountDial, value: m.request.Dials.Accounts[name]}
	d.options = []option{m.accountOption(usual)}
	d.options[0].value = ""
	for _, root := range m.planner.Accounts(a) {
		if root.Dir != usual.Dir {
			d.options = append(d.options, m.accountOption(root))
		}
	}
	d.value = blankIf(d.value, usual.Dir)
	if len(d.options) == 1 && d.value == "" {
		return dial{}, false
	}
	if m.planner.Roots.Selector.NamesRoot() {
		return d.overriddenBy(d.options[0].label), true
	}
	d.set = func(dir string) {
		m.change(func(stored dials.Dials) dials.Dials { return stored.WithAccount(name, dir) })
	}
	return d, true
}

func (m *model) accountOption(root *roots.Root) option {
	_, label, _ := strings.Cut(roots.Label([]*roots.Root{root}), "/")
	return option{value: root.Dir, label: cmp.Or(label, roots.DefaultProfile), detail: m.tilde(root.Dir)}
}
