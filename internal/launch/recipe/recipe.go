// Package recipe keeps the setup that code launched each session with, so that a resume can have it again.
//
//	recipe.go   the stored format, and where it is kept
//	flags.go    from an agent's arguments to what may be stored of them
//	replay.go   from stored flags to the arguments that come back, and what stands in their way
package recipe

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/config"
	"ompkit/internal/launch/dials"
	"ompkit/internal/session"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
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

// Store is the directory that has a file for each recipe.
type Store string

// StoreOf returns the store in the user's state directory. No other place is ever looked in.
func StoreOf(env environ.Env) Store { return Store(filepath.Join(env.StateDir(), "recipes")) }

func (s Store) path(key session.Key) string {
	sum := sha256.Sum256([]byte(key.Agent + "\x00" + key.Root + "\x00" + key.ID))
	return filepath.Join(string(s), fmt.Sprintf("%.16x.json", sum))
}

// Found is what the store has for a session. It is zero if that is nothing.
type Found struct {
	// Recipe is nil if Fault says why the file at Path cannot be used.
	*Recipe
	Path, Fault string
}

// Of returns a session's recipe. Several roots can reach one file, and any of them may have launched it.
func (s Store) Of(of *session.Session) Found {
	var latest Found
	var latestAt int64
	for _, root := range of.Roots {
		found := s.Find(session.Key{Agent: of.Agent, Root: root.Dir, ID: of.ID})
		stamp, _ := files.StampOf(found.Path)
		if found.Path != "" && (latest.Path == "" || stamp.Modified > latestAt) {
			latest = found
			latestAt = stamp.Modified
		}
	}
	return latest
}

// Find returns the recipe for a canonical root and a full ID.
func (s Store) Find(key session.Key) Found {
	path := s.path(key)
	r, err := state.Read[Recipe](path, version)
	switch {
	case files.Missing(err) && files.BrokenLink(path) == "":
		return Found{}
	case err != nil:
		return Found{Path: path, Fault: files.Cause(err)}
	case r.Agent != key.Agent || r.ID != key.ID || r.Root != strings.ToValidUTF8(key.Root, "\ufffd"):
		return Found{Path: path, Fault: "it is another session's"}
	case r.Flags == nil || r.Tuning != nil && (r.Tuning.Vault == "" || r.Tuning.Preset == ""):
		return Found{Path: path, Fault: "it is damaged"}
	}
	return Found{Recipe: &r, Path: path}
}

// Bind stores a recipe as that of a session, whole or not at all.
func (s Store) Bind(r Recipe, key session.Key) error {
	r.Version = version
	r.Agent = key.Agent
	r.Root = strings.ToValidUTF8(key.Root, "\ufffd")
	r.ID = key.ID
	r.Flags = slices.Clone(r.Flags)
	for !fits(r) {
		if !withholdLongest(r.Flags) {
			return fmt.Errorf("it would be longer than %d KiB", state.MaxSize>>10)
		}
	}
	return state.Write(s.path(key), r)
}

func fits(r Recipe) bool {
	text, err := state.Encode(r)
	return err == nil && len(text) <= state.MaxSize
}

// withholdLongest drops the longest value, so that a resume asks for it. It reports false if there is none left.
func withholdLongest(flags []Flag) bool {
	length := func(flag Flag) int { return len(strings.Join(flag.Values, " ")) }
	longest := -1
	for i := range flags {
		if length(flags[i]) > 0 && (longest < 0 || length(flags[i]) > length(flags[longest])) {
			longest = i
		}
	}
	if longest >= 0 {
		flags[longest].Values = nil
		flags[longest].Withheld = true
	}
	return longest >= 0
}
