package complete

import (
	"slices"
	"strings"

	"ompkit/internal/config"
	"ompkit/internal/machine/local"
	"ompkit/internal/session"
)

// Files leaves the word to the shell.
var Files = Source{Files: true}

// Words are a fixed few.
func Words(words ...string) Source {
	return Names(func(*local.Machine) []string { return words })
}

// Names are words that depend on the user's setup, and need no detail.
func Names(list func(*local.Machine) []string) Source {
	return Source{List: func(m *local.Machine, _ string) (all []Candidate) {
		for _, name := range list(m) {
			all = append(all, Candidate{Value: name})
		}
		return all
	}}
}

// Sessions are references, nearest first, each in the shortest form that goes on from what is typed.
var Sessions = Source{Files: true, List: func(m *local.Machine, typed string) (all []Candidate) {
	if strings.Contains(typed, "/") {
		return nil
	}
	rows, _ := m.Rank(session.WithoutContinued(m.Selected()), m.Env.Dir)
	for _, row := range rows {
		forms := []string{row.ShortID, row.ID, row.Ref(), row.Agent + ":" + row.ID}
		i := slices.IndexFunc(forms, func(form string) bool { return strings.HasPrefix(form, typed) })
		if i >= 0 && forms[i][0] != '-' {
			all = append(all, Candidate{forms[i], row.AgentLabel() + ": " + row.TitleLabel()})
		}
	}
	return all
}}

// Branches are those that the sessions have recorded, nearest first.
var Branches = Names(func(m *local.Machine) (names []string) {
	rows, _ := m.Rank(m.Selected(), m.Env.Dir)
	for _, row := range rows {
		names = append(names, row.Branch)
	}
	return names
})

// Moments are a few of the times that a selector takes.
var Moments = Words("1h", "today", "yesterday", "3d", "1w", "1mo")

// Agents are the agents that have sessions to list.
var Agents = Names(func(m *local.Machine) []string { return m.Agents.Listed().Names() })

// Machines are the words that --on takes.
var Machines = Names(func(m *local.Machine) []string {
	return append(m.Config.MachineNames(), config.ThisMachine, config.AllMachines)
})

// Profiles are the names of the trusted roots.
var Profiles = Names(func(m *local.Machine) (names []string) {
	for _, root := range m.Roots.Roots {
		if root.Excluded == "" {
			names = append(names, root.Profile)
		}
	}
	return names
})
