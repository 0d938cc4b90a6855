package launcher

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/launch"
	"ompkit/internal/launch/dials"
)

// These are the dials' names, as the screen shows them.
const (
	agentDial    = "agent"
	accountDial  = "account"
	presetDial   = "preset"
	modelDial    = "model"
	thinkingDial = "thinking"
	advisorDial  = "advisor"
	vaultDial    = "vault"
)

// dials returns the dials that apply to the request's agent.
func (m *model) dials() []dial {
	all := []dial{m.agentDial()}
	if a := m.planner.Agents.Named(m.request.Agent()); a != nil {
		isTuned := m.isTuned()
		forwarded := m.planner.Forwarded(m.request)
		if account, isOffered := m.accountDial(a); isOffered {
			all = append(all, account)
		}
		if isTuned {
			all = append(all, m.presetDial())
		}
		takesChoice := m.request.Resume == nil || !a.Dials().OnlyNew
		if takesChoice && len(a.Dials().Model.Flags) > 0 {
			all = append(all, m.modelDial(a).overriddenBy(forwarded.Model))
		}
		if takesChoice && len(a.Dials().Thinking.Flags) > 0 {
			all = append(all, m.thinkingDial(a).overriddenBy(forwarded.Thinking))
		}
		if isTuned {
			all = append(all, m.advisorDial(), m.vaultDial())
		}
	}
	for i, d := range all {
		// What was remembered is what would be launched, even if it is no longer on offer.
		if d.index() < 0 {
			all[i].options = slices.Insert(d.options, min(1, len(d.options)), optionsFor(d.value)...)
		}
	}
	return all
}

func (m *model) agentDial() dial {
	d := dial{name: agentDial, value: m.request.Agent()}
	if target := m.request.Resume; target != nil {
		d.value = target.AgentLabel()
		d.note = "x starts a new session instead"
		return d
	}
	d.options = optionsFor(m.installedAgents...)
	d.set = func(name string) {
		m.change(func(d dials.Dials) dials.Dials {
			d.Agent = name
			return d
		})
	}
	return d
}

// choose changes the model or the thinking level. It takes a function rather than a whole choice, because a flag may
// have set the other of the two for this run only, and that must not be remembered.
func (m *model) choose(turn func(*agent.Choice)) {
	if m.request.Resume != nil {
		// A choice for a resumed session is not remembered.
		turn(&m.request.Choice)
		m.replan()
		return
	}
	agentName := m.request.Agent()
	m.change(func(d dials.Dials) dials.Dials {
		c := d.Choice(agentName)
		turn(&c)
		return d.WithChoice(agentName, c)
	})
}

func (m *model) presetDial() dial {
	d := dial{
		name:    presetDial,
		value:   m.request.Preset(),
		options: optionsFor(m.planner.Config.PresetNames()...),
		set:     m.selectPreset,
	}
	for i, o := range d.options {
		roles, _ := m.planner.Config.Preset(o.value)
		d.options[i].detail = roles[config.DefaultRole]
	}
	presetModel := m.planner.PresetModel(m.request)
	if m.request.Resume != nil && presetModel != "" && m.request.Chosen().Model != presetModel {
		d.note = "except its model"
	}
	return d
}

func (m *model) selectPreset(name string) {
	if m.request.Resume != nil {
		// A preset for a resumed session is not remembered.
		m.request = m.planner.WithPreset(m.request, name)
		m.replan()
		return
	}
	agentName := m.request.Agent()
	m.flagged.Preset = ""
	m.change(func(d dials.Dials) dials.Dials {
		d.Preset = blankIf(name, config.NoPreset)
		return d.WithChoice(agentName, agent.Choice{})
	})
}

// blankIf returns a name, or "" if the name is the one that goes without saying.
func blankIf(name, implied string) string {
	if name == implied {
		return ""
	}
	return name
}

// unchosenLabel returns the label of the option that leaves a setting to the agent.
func (m *model) unchosenLabel() string {
	if m.request.Resume == nil {
		return "default"
	}
	return "session's own"
}

func (m *model) modelDial(a agent.Agent) dial {
	d := dial{name: modelDial, value: m.request.Chosen().Model, options: m.leadingModels(), takesAnyValue: true}
	d.set = func(model string) { m.choose(func(c *agent.Choice) { c.Model = model }) }
	d.options = append(d.options, optionsFor(a.Dials().Model.Values...)...)
	tuner, isTuned := a.(agent.Tuner)
	if !isTuned {
		return d
	}

	known := m.answersFor(m.request).models
	served := modelOptions(known.value)
	if len(d.options) > 1 {
		// The second option can be the preset's model, which is not to be listed twice.
		served = slices.DeleteFunc(served, func(o option) bool { return o.value == d.options[1].value })
	}
	d.options = append(d.options, served...)
	// A dial that is left alone stands for its first option, which can be the preset's model.
	d.note = modelNote(tuner, known, cmp.Or(d.value, d.options[0].label))
	return d
}

// leadingModels returns the options that head the model dial. The first is always the one that chooses nothing, which
// gives a new session its preset's model, and leaves a resumed session its own.
func (m *model) leadingModels() []option {
	const detail = "the preset's"
	unchosen := option{label: m.unchosenLabel()}
	preset := m.planner.PresetModel(m.request)
	switch {
	case preset == "":
		return []option{unchosen}
	case m.request.Resume == nil:
		return []option{{label: preset, detail: detail}}
	default:
		return []option{unchosen, {value: preset, label: preset, detail: detail}}
	}
}

// modelNote returns what there is to say about the listing of the models or about the chosen one, or "".
func modelNote(tuner agent.Tuner, known answer[agent.Model], chosen string) string {
	switch {
	case known.asking:
		return "listing models…"
	case known.err != nil:
		return known.err.Error()
	case known.asked && tuner.Misses(known.value, chosen, false):
		return "not served by this vault"
	case known.asked && len(known.value) == 0:
		return "this vault has no logins"
	default:
		return ""
	}
}

func modelOptions(models []agent.Model) []option {
	options := make([]option, len(models))
	for i, model := range models {
		detail := blankIf(model.Name, model.ID)
		if model.ContextWindow > 0 {
			detail = strings.TrimSpace(fmt.Sprintf("%s  %.0fk", detail, model.ContextWindow/1000))
		}
		options[i] = option{value: model.Selector, label: model.Selector, detail: detail}
	}
	return options
}

func (m *model) thinkingDial(a agent.Agent) dial {
	d := dial{name: thinkingDial, value: m.request.Chosen().Thinking, options: []option{{label: m.unchosenLabel()}}}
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
	d.options = append(d.options, optionsFor(levels...)...)
	return d
}

func (m *model) advisorDial() dial {
	return dial{
		name:    advisorDial,
		value:   dials.AdvisorState(m.request.Advisor()),
		options: append([]option{{label: "default"}}, optionsFor("on", "off")...),
		set:     m.selectAdvisor,
	}
}

func (m *model) selectAdvisor(state string) {
	if m.request.Resume != nil {
		m.request.Changed.Advisor = cmp.Or(state, launch.UnsetAdvisor)
	}
	if m.request.RecordedTuning() != nil { // The change is the recipe's, and not for new sessions.
		m.replan()
		return
	}
	var on *bool
	if state != "" {
		on = new(state == "on")
	}
	m.change(func(d dials.Dials) dials.Dials {
		d.Advisor = on
		return d
	})
}

func (m *model) vaultDial() dial {
	return dial{
		name:    vaultDial,
		value:   m.request.Vault(),
		options: optionsFor(m.planner.Config.VaultNames()...),
		set:     m.selectVault,
	}
}

func (m *model) selectVault(name string) {
	m.request = m.request.InVault(name)
	if m.request.RecordedTuning() != nil { // The change is the recipe's, and not for new sessions.
		m.replan()
		return
	}
	m.flagged.Vault = ""
	m.change(func(d dials.Dials) dials.Dials {
		d.Vault = blankIf(name, config.BuiltinVault)
		return d
	})
}
