// Package config reads the user's config.toml. docs/configuration.md is its reference.
package config

import (
	"path/filepath"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/tomldoc"
)

const (
	version = 1
	maxSize = 64 << 10
)

// Config is the checked configuration. Its paths are absolute.
type Config struct {
	Version   int
	Untrusted []string
	// Commands has, by agent, the program that starts it.
	Commands map[string]string
	Roots    []Root
	// Machines has the other machines by their names, which are in lower case.
	Machines map[string]Machine

	// The values in Presets and Vaults are checked when they are used, so that a fault in one stops no listing.
	Presets map[string]map[string]string
	Vaults  map[string]Vault

	Host     struct{ Default string }
	Sessions Sessions
	// History.Peek has the history start with the peek on.
	History struct{ Peek bool }

	source normalizer
}

// Root is one [[roots]] entry. Exactly one of Home and SessionDir is set.
type Root struct {
	Agent      string `toml:"provider"`
	Name       string
	Home       string
	SessionDir string `toml:"session_dir"`
}

// Agents are the names that a config may use.
type Agents struct {
	// All can be given a command, Listed a root, and WithSessionDirs a root that is a session directory.
	All, Listed, WithSessionDirs []string
}

// Path returns where the config file is looked for.
func Path(env environ.Env) string { return filepath.Join(env.ConfigDir(), "config.toml") }

// Load reads the config file, which is optional. It may name only the given agents.
func Load(env environ.Env, agents Agents) (*Config, error) {
	path := Path(env)
	text, err := files.ReadText(path, maxSize)
	if files.Missing(err) {
		// Going on without it would trust what it lists as untrusted.
		link := files.BrokenLink(path)
		if link != "" {
			return nil, exit.Errorf(exit.Usage, "%s: a symlink that leads nowhere", link)
		}
		return &Config{}, nil
	}
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "%s: %s", path, files.Cause(err))
	}
	return Parse(path, text, env, agents)
}

// Parse reads the text of a config file.
func Parse(path, text string, env environ.Env, agents Agents) (*Config, error) {
	doc := tomldoc.Document{Path: path, Text: text}
	cfg, err := tomldoc.Decode[Config](doc, version)
	if err != nil {
		return nil, err
	}
	cfg.source = normalizer{doc, env, agents}
	return cfg, cfg.source.config(cfg)
}
