package main

import (
	"ompkit/internal/cli/complete"
	"ompkit/internal/config"
	"ompkit/internal/machine/local"
	"ompkit/internal/sys/printable"
)

// What a shell may complete code's own values with.
var (
	presets = complete.Names(func(kit *local.Machine) []string { return kit.Config.PresetNames() })
	vaults  = complete.Names(func(kit *local.Machine) []string { return kit.Config.VaultNames() })

	workflows = complete.Names(func(kit *local.Machine) []string {
		project, err := projectConfig(kit)
		if err != nil { // a launch will say why
			project = &config.Project{}
		}
		return kit.Config.WorkflowNames(project)
	})

	launches = complete.Source{List: func(kit *local.Machine, _ string) (all []complete.Candidate) {
		found, _ := kit.Stores(kit.Place(kit.Env.Dir).Repo).List()
		for _, r := range found {
			detail := string(r.State()) + ": " + r.Agent + ", " + hostOf(r) + ", " + printable.Tilde(r.Cwd, kit.View().Home)
			all = append(all, complete.Candidate{Value: r.ID, Detail: detail})
		}
		return all
	}}
)
