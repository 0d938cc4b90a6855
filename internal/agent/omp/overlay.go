package omp

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"

	"ompkit/internal/agent"
	"ompkit/internal/config"
)

// overlay is the settings that one session has over the user's own.
type overlay struct {
	Roles    map[string]string `json:"modelRoles,omitempty"`
	Thinking string            `json:"defaultThinkingLevel,omitempty"`
	Advisor  struct {
		Enabled *bool `json:"enabled,omitzero"`
	} `json:"advisor,omitzero"`
}

// Overlay returns the settings as JSON, which is YAML too. The default role is only ever
// the choice's, so that a preset does not reach a session that keeps its own model.
func (Agent) Overlay(preset map[string]string, choice agent.Choice, advisor *bool) (map[string]string, []byte) {
	o := overlay{Roles: map[string]string{}}
	for role, model := range preset {
		if role != config.DefaultRole {
			o.Roles[role] = model
		}
	}
	if model, level := splitLevel(choice.Model); model != "" {
		o.Roles[config.DefaultRole] = strings.TrimSuffix(model+":"+cmp.Or(choice.Thinking, level), ":")
	}
	if choice.Thinking != "off" { // Only the flag accepts that level.
		o.Thinking = choice.Thinking
	}
	o.Advisor.Enabled = advisor

	content, _ := json.Marshal(o, json.Deterministic(true)) // TOML and the screen give only valid text.
	if string(content) == "{}" {
		return o.Roles, nil
	}
	return o.Roles, content
}
