package launcher

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/launch/dials"
)

const (
	agentDial    = "agent"
	presetDial   = "preset"
	modelDial    = "model"
	thinkingDial = "thinking"
	advisorDial  = "advisor"
	vaultDial    = "vault"
)

// dial is one setting as it is now, and what it can be turned to.
type dial struct {
	name    string
	value   string
	options []option     // the value is one of them
	set     func(string) // nil if it cannot be turned
	open    bool         // any other value can be typed
	note    string
}

type option struct{ value, label, detail string }

func named(values ...string) (options []option) {
	for _, value := range values {
		options = append(options, option{value: value, label: value})
	}
	return options
}

func (d dial) index() int {
	return slices.IndexFunc(d.options, func(o option) bool { return o.value == d.value })
}

func (d dial) turn(by int) {
	if d.set != nil && len(d.options) > 1 {
		d.set(d.options[(d.index()+by+len(d.options))%len(d.options)].value)
	}
}

func (m *model) focusIn(all []dial) int {
	return max(slices.IndexFunc(all, func(d dial) bool { return d.name == m.focus }), 0)
}

// dials returns those that apply to the request's agent.
func (m *model) dials() []dial {
	all := []dial{m.agentDial()}
	if a := m.planner.Agents.Named(m.request.Agent()); a != nil {
		isTuned := m.planner.Tuner(m.request) != nil
		forwarded := m.planner.Forwarded(m.request)
		if isTuned {
			all = append(all, m.presetDial())
		}
		if len(a.Dials().Model.Flags) > 0 {
			all = append(all, m.modelDial(a).beatenBy(forwarded.Model))
		}
		if len(a.Dials().Thinking.Flags) > 0 {
			all = append(all, m.thinkingDial(a).beatenBy(forwarded.Thinking))
		}
		if isTuned {
			all = append(all, m.advisorDial(), m.vaultDial())
		}
	}
	for i, d := range all {
		// What was remembered is what would be launched, even if it is no longer on offer.
		if d.index() < 0 {
			all[i].options = slices.Insert(d.options, min(1, len(d.options)), named(d.value)...)
		}
	}
	return all
}

// beatenBy returns the dial fixed on what the user's own arguments say, if they say anything.
func (d dial) beatenBy(forwarded string) dial {
	if forwarded == "" {
		return d
	}
	return dial{name: d.name, value: forwarded, note: "from your arguments"}
}

func (m *model) agentDial() dial {
	d := dial{name: agentDial, value: m.request.Agent()}
	if target := m.request.Resume; target != nil {
		d.value, d.note = target.AgentLabel(), "x starts a new session instead"
		return d
	}
	d.options = named(m.agents...)
	d.set = func(name string) { m.change(func(d dials.Dials) dials.Dials { d.Agent = name; return d }) }
	return d
}

// choose turns one of the two. What is stored may differ in the other, which a flag has turned for this run.
func (m *model) choose(turn func(*agent.Choice)) {
	if m.request.Resume != nil { // it is for this session alone
		turn(&m.request.Choice)
		m.replan()
		return
	}
	provider := m.request.Agent()
	m.change(func(d dials.Dials) dials.Dials {
		c := d.Choice(provider)
		turn(&c)
		return d.WithChoice(provider, c)
	})
}

func (m *model) presetDial() dial {
	d := dial{name: presetDial, value: m.request.Preset(), options: named(m.planner.Config.PresetNames()...)}
	for i, o := range d.options {
		roles, _ := m.planner.Config.Preset(o.value)
		d.options[i].detail = roles[config.DefaultRole]
	}
	if m.request.Resume != nil && m.planner.PresetModel(m.request) != "" && m.request.Chosen().Model != m.planner.PresetModel(m.request) {
		d.note = "except its model"
	}
	d.set = func(name string) {
		name = unless(name, config.NoPreset)
		if m.request.Resume != nil { // It is for this session alone.
			m.request = m.planner.WithPreset(m.request, name)
			m.replan()
			return
		}
		agentName := m.request.Agent()
		m.change(func(d dials.Dials) dials.Dials {
			d.Preset = name
			return d.WithChoice(agentName, agent.Choice{})
		})
	}
	return d
}

func unless(name, builtin string) string {
	if name == builtin {
		return ""
	}
	return name
}

// unchosen says what a dial that is left alone comes to.
func (m *model) unchosen() string {
	if m.request.Resume != nil {
		return "session's own"
	}
	return "default"
}

func (m *model) modelDial(a agent.Agent) dial {
	d := dial{name: modelDial, value: m.request.Chosen().Model, open: true, options: []option{{label: m.unchosen()}}}
	d.set = func(model string) { m.choose(func(c *agent.Choice) { c.Model = model }) }
	if preset := m.planner.PresetModel(m.request); preset != "" && m.request.Resume == nil {
		d.options[0] = option{label: preset, detail: "the preset's"}
	} else if preset != "" {
		d.options = append(d.options, option{preset, preset, "the preset's"})
	}
	d.options = append(d.options, named(a.Dials().Model.Values...)...)
	tuner, isTuned := a.(agent.Tuner)
	if !isTuned {
		return d
	}

	known := m.answersFor(m.request).models
	d.options = append(d.options, slices.DeleteFunc(modelOptions(known.value), func(o option) bool {
		return len(d.options) > 1 && o.value == d.options[1].value
	})...)
	switch chosen := d.effective(); {
	case known.asking:
		d.note = "listing models…"
	case known.err != nil:
		d.note = known.err.Error()
	case known.asked && tuner.Misses(known.value, chosen, false):
		d.note = "not served by this vault"
	case known.asked && len(known.value) == 0:
		d.note = "this vault has no logins"
	}
	return d
}

// effective returns the model that the dial stands for, be it the preset's.
func (d dial) effective() string { return cmp.Or(d.value, d.options[0].label) }

func modelOptions(models []agent.Model) []option {
	options := make([]option, len(models))
	for i, model := range models {
		options[i] = option{model.Selector, model.Selector, unless(model.Name, model.ID)}
		if model.ContextWindow > 0 {
			options[i].detail = strings.TrimSpace(fmt.Sprintf("%s  %.0fk", options[i].detail, model.ContextWindow/1000))
		}
	}
	return options
}

func (m *model) thinkingDial(a agent.Agent) dial {
	d := dial{name: thinkingDial, value: m.request.Chosen().Thinking, options: []option{{label: m.unchosen()}}}
	d.set = func(level string) { m.choose(func(c *agent.Choice) { c.Thinking = level }) }
	levels := a.Dials().Thinking.Values
	if tuner, isTuned := a.(agent.Tuner); isTuned {
		if _, level := tuner.SplitLevel(m.planned.Choice.Model); level != "" {
			d.options[0] = option{label: "model's " + level, detail: "comes with the model"}
		}
		levels = tuner.Levels(m.answersFor(m.request).models.value, m.planned.Choice.Model)
		if d.value != "" && !slices.Contains(levels, d.value) {
			d.note = "the model has no such level"
		}
	}
	d.options = append(d.options, named(levels...)...)
	return d
}

func (m *model) advisorDial() dial {
	d := dial{name: advisorDial, value: m.request.Dials.AdvisorState(), options: append([]option{{label: "default"}}, named("on", "off")...)}
	d.set = func(value string) {
		on := map[string]*bool{"on": new(true), "off": new(false)}[value]
		m.change(func(d dials.Dials) dials.Dials { d.Advisor = on; return d })
	}
	return d
}

func (m *model) vaultDial() dial {
	return dial{name: vaultDial, value: m.request.Vault(), options: named(m.planner.Config.VaultNames()...), set: m.selectVault}
}

func (m *model) selectVault(name string) {
	m.change(func(d dials.Dials) dials.Dials { d.Vault = unless(name, config.BuiltinVault); return d })
}
