package config

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/tomldoc"
)

// These names stand for no preset and for OMP's current login, unless the config gives them a meaning.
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

// names returns the built-in name, and then the names of the other tables in order.
func names[T any](builtin string, tables map[string]T) []string {
	others := slices.Sorted(maps.Keys(tables))
	others = slices.DeleteFunc(others, func(name string) bool { return name == builtin })
	return append([]string{builtin}, others...)
}

// Spelling returns the one of some names that the user means, in whatever letter case.
func Spelling(names []string, given string) string {
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, given) })
	if i < 0 || slices.Contains(names, given) {
		return given
	}
	return names[i]
}

func unknownName(kind, name string, known []string) error {
	return exit.Errorf(exit.Usage, "the config has no %s %q", kind, name).
		Hint("--%s takes: %s", kind, strings.Join(known, ", "))
}

// Preset returns a preset's models by role.
func (c *Config) Preset(name string) (map[string]string, error) {
	written, found := c.Presets[name]
	if !found && name != NoPreset {
		return nil, unknownName("preset", name, c.PresetNames())
	}
	roles := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		model := strings.TrimSpace(written[key])
		role := key
		// The default role is the only one that is not just passed on, so it needs one spelling.
		if strings.EqualFold(key, DefaultRole) {
			role = DefaultRole
		}
		if model == "" || roles[role] != "" {
			return nil, c.source.doc.Errorf(tomldoc.Key{"presets", name, key},
				"the role %s needs exactly one model", role)
		}
		roles[role] = model
	}
	return roles, nil
}

// Vault returns a vault with its path made absolute, or nil for the built-in one.
func (c *Config) Vault(name string) (*Vault, error) {
	vault, found := c.Vaults[name]
	switch {
	case !found && name == BuiltinVault:
		return nil, nil
	case !found:
		return nil, unknownName("vault", name, c.VaultNames())
	case !isBrokerURL(vault.BrokerURL):
		return nil, c.source.doc.Errorf(tomldoc.Key{"vaults", name, "broker_url"},
			"broker_url must be an http or https address, with no password in it")
	case vault.TokenFile == "":
		// Without a token file, OMP would send the broker some other token.
		return nil, c.source.doc.Errorf(tomldoc.Key{"vaults", name}, "a vault needs a token_file")
	}
	if err := c.source.path(&vault.TokenFile, "vaults"); err != nil {
		// The error is replaced because it quotes the value, which may be the token itself.
		return nil, c.source.doc.Errorf(tomldoc.Key{"vaults", name, "token_file"},
			"token_file must be a path that starts with / or ~/")
	}
	return &vault, nil
}

// isBrokerURL reports whether text is an http or https address with a host, and with no user or password.
func isBrokerURL(text string) bool {
	address, err := url.Parse(text)
	if err != nil {
		return false
	}
	isHTTP := address.Scheme == "http" || address.Scheme == "https"
	return isHTTP && address.Host != "" && address.User == nil
}
