package config

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/tomldoc"
)

// The names that stand for no preset and for OMP's current login, unless the config gives them a meaning.
const (
	NoPreset     = "none"
	BuiltinVault = "default"
)

// DefaultRole is the role of a preset whose model a session talks to.
const DefaultRole = "default"

// Vault is an OMP auth broker.
type Vault struct {
	BrokerURL string `toml:"broker_url"`
	TokenFile string `toml:"token_file"`
}

// PresetNames returns what Preset accepts, NoPreset first.
func (c *Config) PresetNames() []string { return names(NoPreset, c.Presets) }

// VaultNames returns what Vault accepts, BuiltinVault first.
func (c *Config) VaultNames() []string { return names(BuiltinVault, c.Vaults) }

func names[T any](builtin string, tables map[string]T) []string {
	return append([]string{builtin}, slices.DeleteFunc(slices.Sorted(maps.Keys(tables)), func(name string) bool { return name == builtin })...)
}

// Spelling returns the one of some names that the user means, in whatever letter case.
func Spelling(names []string, given string) string {
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, given) })
	if i < 0 || slices.Contains(names, given) {
		return given
	}
	return names[i]
}

func unknown(kind, name string, known []string) error {
	return exit.Errorf(exit.Usage, "the config has no %s %q", kind, name).Hint("--%s takes: %s", kind, strings.Join(known, ", "))
}

// Preset returns a preset's models by role.
func (c *Config) Preset(name string) (map[string]string, error) {
	written, found := c.Presets[name]
	if !found && name != NoPreset {
		return nil, unknown("preset", name, c.PresetNames())
	}
	roles := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		role, model := key, strings.TrimSpace(written[key])
		if strings.EqualFold(key, DefaultRole) { // It is the one role that is not just passed on.
			role = DefaultRole
		}
		if model == "" || roles[role] != "" {
			return nil, c.source.doc.Errorf(tomldoc.Key{"presets", name, key}, "the role %s needs exactly one model", role)
		}
		roles[role] = model
	}
	return roles, nil
}

// Vault returns a vault with its path made absolute, or nil for the built-in one.
func (c *Config) Vault(name string) (*Vault, error) {
	vault, found := c.Vaults[name]
	switch address, err := url.Parse(vault.BrokerURL); {
	case !found && name == BuiltinVault:
		return nil, nil
	case !found:
		return nil, unknown("vault", name, c.VaultNames())
	case err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || address.User != nil:
		return nil, c.source.doc.Errorf(tomldoc.Key{"vaults", name, "broker_url"}, "broker_url must be an http or https address, with no password in it")
	case vault.TokenFile == "": // OMP would send the broker some other token
		return nil, c.source.doc.Errorf(tomldoc.Key{"vaults", name}, "a vault needs a token_file")
	}
	if c.source.path(&vault.TokenFile, "vaults") != nil { // that error would quote the value, which may be the token itself
		return nil, c.source.doc.Errorf(tomldoc.Key{"vaults", name, "token_file"}, "token_file must be a path that starts with / or ~/")
	}
	return &vault, nil
}
