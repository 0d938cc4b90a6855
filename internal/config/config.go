// Package config reads the user's config.toml. docs/configuration.md is its reference.
package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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
	Commands  map[string]string // provider to program
	Roots     []Root

	// The values in these are checked when they are used, so that a fault in one stops no listing.
	Presets map[string]map[string]string
	Vaults  map[string]Vault

	Host     struct{ Default string }
	Sessions Sessions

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

// Load reads the config file, which is optional. It may name only the given agents.
func Load(env environ.Env, agents Agents) (*Config, error) {
	path := filepath.Join(env.ConfigDir(), "config.toml")
	text, err := files.ReadText(path, maxSize)
	if files.Missing(err) {
		// Going on without it would trust what it lists as untrusted.
		if link := files.BrokenLink(path); link != "" {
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

// normalizer checks values and rewrites them in the one form that the rest of the code expects.
type normalizer struct {
	doc    tomldoc.Document
	env    environ.Env
	agents Agents
}

func (n normalizer) config(cfg *Config) error {
	for i := range cfg.Untrusted {
		if err := n.untrusted(&cfg.Untrusted[i]); err != nil {
			return err
		}
	}
	commands := map[string]string{}
	for _, provider := range slices.Sorted(maps.Keys(cfg.Commands)) {
		program := cfg.Commands[provider]
		if err := n.agent(&provider, n.agents.All, "commands", provider); err != nil {
			return err
		}
		if program == "" || strings.Contains(program, "/") {
			if err := n.path(&program, "commands", provider); err != nil {
				return err
			}
		}
		if !filepath.IsAbs(program) && strings.Contains(program, " ") {
			return n.doc.Errorf(tomldoc.Key{"commands", provider}, "%q must be one program; put its arguments in a script", program)
		}
		if commands[provider] != "" {
			return n.doc.Errorf(tomldoc.Key{"commands", provider}, "%s has two commands, since letter case does not count; keep one", provider)
		}
		commands[provider] = program
	}
	cfg.Commands = commands
	for i := range cfg.Roots {
		if err := n.root(&cfg.Roots[i], strconv.Itoa(i)); err != nil {
			return err
		}
	}
	return n.checkRootNames(cfg.Roots)
}

// checkRootNames refuses two names that differ only in letter case, since --profile would select both.
func (n normalizer) checkRootNames(all []Root) error {
	for i, root := range all {
		for _, earlier := range all[:i] {
			if earlier.Agent == root.Agent && earlier.Name != root.Name && strings.EqualFold(earlier.Name, root.Name) {
				key := tomldoc.Key{"roots", strconv.Itoa(i), "name"}
				return n.doc.Errorf(key, "the names %q and %q differ only in letter case, which does not count", earlier.Name, root.Name)
			}
		}
	}
	return nil
}

// untrusted refuses an entry that only a shell could make sense of, which would otherwise protect nothing.
func (n normalizer) untrusted(path *string) error {
	const key = "untrusted"
	written := *path
	if err := n.path(path, key); err != nil {
		return err
	}
	switch {
	case files.Exists(*path):
		return nil
	case strings.ContainsAny(written, "*?[{"):
		return n.doc.Errorf(tomldoc.Key{key}, "untrusted has the pattern %q, which is not expanded; name the directory above, as all below it counts", written)
	case strings.ContainsAny(written, "$`"):
		return n.doc.Errorf(tomldoc.Key{key}, "untrusted has a variable in %q, which is not expanded; write the path out", written)
	case written != strings.TrimSpace(written) || strings.Contains(written, `\`):
		return n.doc.Errorf(tomldoc.Key{key}, "untrusted has %q, with a backslash or a space at its end, and there is no such directory", written)
	}
	return nil
}

func (n normalizer) root(root *Root, index string) error {
	if err := n.agent(&root.Agent, n.agents.Listed, "roots", index, "provider"); err != nil {
		return err
	}
	switch {
	case (root.Home == "") == (root.SessionDir == ""):
		return n.doc.Errorf(tomldoc.Key{"roots", index}, "a root needs either home or session_dir")
	case root.Home != "":
		return n.path(&root.Home, "roots", index, "home")
	case !slices.Contains(n.agents.WithSessionDirs, root.Agent):
		return n.doc.Errorf(tomldoc.Key{"roots", index, "session_dir"}, "session_dir is for %s only; give %s a home",
			strings.Join(n.agents.WithSessionDirs, " and "), root.Agent)
	}
	return n.path(&root.SessionDir, "roots", index, "session_dir")
}

func (n normalizer) agent(name *string, known []string, key ...string) error {
	*name = strings.ToLower(*name)
	if !slices.Contains(known, *name) {
		return n.doc.Errorf(key, "provider %q is not one of %s", *name, strings.Join(known, ", "))
	}
	return nil
}

// path refuses a relative path: what is trusted must not depend on where a command is run.
func (n normalizer) path(path *string, key ...string) error {
	if !filepath.IsAbs(*path) && !environ.HasTilde(*path) {
		return n.doc.Errorf(key, "path %q must start with / or ~/", *path)
	}
	*path = n.env.Abs(*path)
	return nil
}
