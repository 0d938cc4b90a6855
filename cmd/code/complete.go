package main

import (
	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/config"
	"ompkit/internal/launch/host"
	"ompkit/internal/machine/local"
	"ompkit/internal/sys/printable"
)

// These are what a shell may complete code's own values with.
var (
	engines   = complete.Names(func(m *local.Machine) []string { return m.Agents.Names() })
	presets   = complete.Names(func(m *local.Machine) []string { return m.Config.PresetNames() })
	vaults    = complete.Names(func(m *local.Machine) []string { return m.Config.VaultNames() })
	workflows = complete.Names(workflowNames)
)

// hostNames includes the agents, since each is a host for itself.
func hostNames(m *local.Machine) []string { return append(host.Names(), m.Agents.Names()...) }

func listedHosts(m *local.Machine) []string { return append(hostNames(m), host.None) }

func workflowNames(m *local.Machine) []string {
	project, err := m.Project()
	if err != nil { // A launch will say what is wrong with it.
		project = &config.Project{}
	}
	return m.Config.WorkflowNames(project)
}

func recentLaunches(m *local.Machine, _ string) (all []complete.Candidate) {
	found, _ := m.Records(false)
	home := cli.View(m).Home
	for _, r := range found {
		dir := printable.Tilde(r.Cwd, home)
		detail := string(r.State()) + ": " + r.Agent + ", " + hostOf(r) + ", " + dir
		all = append(all, complete.Candidate{Value: r.ID, Detail: detail})
	}
	return all
}

func openSessions(m *local.Machine, _ string) (all []complete.Candidate) {
	open := m.Board()
	open.WholeRows = true
	for _, e := range open.Look() {
		if e.ID != "" {
			detail := string(e.State) + ": " + e.AgentLabel() + ", " + e.TitleLabel()
			all = append(all, complete.Candidate{Value: e.ShortID, Detail: detail})
		}
	}
	return all
}

func launchesAndOpen(m *local.Machine, typed string) []complete.Candidate {
	return append(recentLaunches(m, typed), openSessions(m, typed)...)
}
