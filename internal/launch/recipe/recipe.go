// Package recipe keeps the setup that code launched each session with, so that a resume can have it again.
//
//	recipe.go   the stored format
//	store.go    where it is kept
//	flags.go    from an agent's arguments to what may be stored of them
//	replay.go   from stored flags to the arguments that come back, and what stands in their way
package recipe

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"ompkit/internal/config"
	"ompkit/internal/launch/dials"
	"ompkit/internal/sys/state"
)

const version = 1

// Recipe is the setup of one session. It holds names and paths, and no token, key, prompt or inline JSON.
type Recipe struct {
	Version int    `json:"version"`
	Agent   string `json:"provider"`
	Root    string `json:"root"`
	ID      string `json:"id"`

	// Tuning is nil for an agent that has no vault, and for a launch that was given none at all, as by the shim.
	Tuning *Tuning `json:"tuning,omitzero"`
	Flags  []Flag  `json:"flags"`
	// ModelInDoubt says that the session's model is not known, and that the flags have none for that reason.
	ModelInDoubt bool `json:"model_in_doubt,omitzero"`
	// ModelCommandAt is when the model had last been changed inside the agent, as of this launch.
	ModelCommandAt time.Time `json:"model_command_at,omitzero"`
}

// Tuning is the vault, the preset and the advisor.
type Tuning struct {
	Vault string `json:"vault"`
	// Broker is the BrokerMark of the vault's address, by which to tell that the name has come to mean another.
	Broker string `json:"broker_sha256"`
	Preset string `json:"preset"`
	// Roles are those that the preset gave, which hold even if the preset has changed since.
	Roles   map[string]string `json:"roles"`
	Advisor *bool             `json:"advisor"`
}

// BrokerMark returns a hash of a vault's address, since that may have a secret in it. It is "" for the built-in vault.
func BrokerMark(vault *config.Vault) string {
	if vault == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimRight(vault.BrokerURL, "/"))))
}

// IsPlain reports whether the recipe has nothing that a launch with no setup at all would lack.
func (r *Recipe) IsPlain() bool { return len(r.Flags) == 0 && r.Tuning.IsPlain() }

// IsPlain reports whether the tuning, which may be nil, leaves everything to the agent.
func (t *Tuning) IsPlain() bool {
	return t == nil || t.Broker == "" && len(t.Roles) == 0 && t.Advisor == nil
}

// String says what the recipe has, in a few words that need not be safe to print.
func (r *Recipe) String() string {
	var parts []string
	if t := r.Tuning; t != nil {
		parts = append(parts, "vault "+t.Vault)
		if t.Preset != config.NoPreset {
			parts = append(parts, "preset "+t.Preset)
		}
		if t.Advisor != nil {
			parts = append(parts, "advisor "+dials.AdvisorState(t.Advisor))
		}
	}
	for _, flag := range r.Flags {
		parts = append(parts, flag.String())
	}
	return cmp.Or(strings.Join(parts, ", "), "no flags")
}

// Since describes the recipe as what has become of an earlier one. It names the flags that have gone,
// since the user may have meant a flag of the same name to add to them.
func (r *Recipe) Since(earlier *Recipe) string {
	if r.String() == earlier.String() {
		return "as it was launched: " + r.String()
	}
	text := "as it was launched, with your changes: " + r.String()
	isKept := func(flag Flag) bool {
		return slices.ContainsFunc(r.Flags, func(other Flag) bool { return other.String() == flag.String() })
	}
	if gone := slices.DeleteFunc(slices.Clone(earlier.Flags), isKept); len(gone) > 0 {
		text += "; no longer " + (&Recipe{Flags: gone}).String()
	}
	return text
}

// GobEncode goes through JSON, since a gob would turn an advisor that is off into one that is not set.
func (r *Recipe) GobEncode() ([]byte, error) { return state.Encode(r) }

// GobDecode is the reverse of GobEncode.
func (r *Recipe) GobDecode(data []byte) error { return json.Unmarshal(data, r) }
