package launch

import (
	"cmp"
	"slices"

	"ompkit/internal/config"
	"ompkit/internal/launch/recipe"
)

// This file alone decides which vault, preset and advisor a launch gets. The first that has one wins:
//
//  1. what the user has chosen for this very session, with a flag or after ctrl-e;
//  2. the session's recipe, unless the user wants the current setup;
//  3. the dials.

// Changed is step 1. A field that is "" has not been chosen. Advisor is "on", "off" or UnsetAdvisor.
type Changed struct{ Vault, Preset, Advisor string }

// UnsetAdvisor is the choice that leaves the advisor to the agent.
const UnsetAdvisor = "default"

// Recipe returns the recipe that the request goes by, or nil.
func (r Request) Recipe() *recipe.Recipe {
	from := r.origin()
	if from == nil || r.AsCurrent || from.Agent != r.Agent() {
		return nil
	}
	return from.Recipe.Recipe
}

// RecordedTuning returns step 2, or nil. A handoff is made to get away from a vault, and so has none.
func (r Request) RecordedTuning() *recipe.Tuning {
	if r.Resume == nil || r.Recipe() == nil {
		return nil
	}
	return r.Recipe().Tuning
}

func (r Request) isBare() bool { return r.Bare && r.RecordedTuning() == nil }

// changed returns step 1, which only a session that exists has.
func (r Request) changed() Changed {
	if r.Resume == nil {
		return Changed{}
	}
	return r.Changed
}

// Vault returns the name of the request's vault.
func (r Request) Vault() string {
	if recorded := r.RecordedTuning(); recorded != nil {
		return cmp.Or(r.Changed.Vault, recorded.Vault)
	}
	return cmp.Or(r.changed().Vault, r.Dials.Vault, config.BuiltinVault)
}

// Preset returns the name of the request's preset.
func (r Request) Preset() string {
	if recorded := r.RecordedTuning(); recorded != nil {
		return cmp.Or(r.Changed.Preset, recorded.Preset)
	}
	return cmp.Or(r.changed().Preset, r.Dials.Preset, config.NoPreset)
}

// Advisor returns whether the advisor is to be on, or nil if that is left to the agent.
func (r Request) Advisor() *bool {
	switch chosen := r.changed().Advisor; {
	case chosen == UnsetAdvisor:
		return nil
	case chosen != "":
		return new(chosen == "on")
	case r.RecordedTuning() != nil:
		return r.RecordedTuning().Advisor
	}
	return r.Dials.Advisor
}

// InVault returns the request with a vault chosen.
func (r Request) InVault(name string) Request {
	if r.Resume != nil {
		r.Changed.Vault = name
	} else {
		r.Dials.Vault = name
	}
	return r
}

// presetRoles returns the models of the request's preset. A recipe's are as they were, whatever the config now says.
func (p *Planner) presetRoles(r Request) (map[string]string, error) {
	if recorded := r.RecordedTuning(); recorded != nil && r.Changed.Preset == "" {
		return recorded.Roles, nil
	}
	return p.Config.Preset(r.Preset())
}

// vault returns the request's vault. It stops if a recorded name no longer means what it did.
func (p *Planner) vault(r Request) (*config.Vault, error) {
	vault, err := p.Config.Vault(r.Vault())
	recorded := r.RecordedTuning()
	switch {
	case recorded == nil || r.Changed.Vault != "":
		return vault, err
	case !slices.Contains(p.Config.VaultNames(), recorded.Vault):
		return nil, vaultChanged(r, "is no longer in your config")
	case err == nil && recipe.BrokerMark(vault) != recorded.Broker:
		return nil, vaultChanged(r, "now names another broker")
	}
	return vault, err
}
