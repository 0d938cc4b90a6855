package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/tomldoc"
)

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
	commands, err := n.commands(cfg.Commands)
	if err != nil {
		return err
	}
	cfg.Commands = commands
	if cfg.Machines, err = n.machines(cfg.Machines); err != nil {
		return err
	}
	for i := range cfg.Roots {
		if err := n.root(&cfg.Roots[i], strconv.Itoa(i)); err != nil {
			return err
		}
	}
	return n.checkRootNames(cfg.Roots)
}

// commands returns the [commands] table with its keys in lower case and its paths absolute.
func (n normalizer) commands(written map[string]string) (map[string]string, error) {
	commands := map[string]string{}
	for _, provider := range slices.Sorted(maps.Keys(written)) {
		program := written[provider]
		if err := n.agent(&provider, n.agents.All, "commands", provider); err != nil {
			return nil, err
		}
		key := tomldoc.Key{"commands", provider}
		if program == "" || strings.Contains(program, "/") {
			if err := n.path(&program, key...); err != nil {
				return nil, err
			}
		}
		if !filepath.IsAbs(program) && strings.Contains(program, " ") {
			return nil, n.doc.Errorf(key, "%q must be one program; put its arguments in a script", program)
		}
		if commands[provider] != "" {
			return nil, n.doc.Errorf(key, "%s has two commands, since letter case does not count; keep one", provider)
		}
		commands[provider] = program
	}
	return commands, nil
}

// checkRootNames refuses two names that differ only in letter case, since --profile would select both.
func (n normalizer) checkRootNames(all []Root) error {
	for i, root := range all {
		for _, earlier := range all[:i] {
			if earlier.Agent == root.Agent && earlier.Name != root.Name && strings.EqualFold(earlier.Name, root.Name) {
				key := tomldoc.Key{"roots", strconv.Itoa(i), "name"}
				return n.doc.Errorf(key, "the names %q and %q differ only in letter case, which does not count",
					earlier.Name, root.Name)
			}
		}
	}
	return nil
}

// untrusted refuses an entry that only a shell could make sense of, which would otherwise protect nothing.
func (n normalizer) untrusted(path *string) error {
	key := tomldoc.Key{"untrusted"}
	written := *path
	if err := n.path(path, key...); err != nil {
		return err
	}
	switch {
	case files.Exists(*path):
		return nil
	case strings.ContainsAny(written, "*?[{"):
		return n.doc.Errorf(key,
			"untrusted has the pattern %q, which is not expanded; name the directory above, as all below it counts",
			written)
	case strings.ContainsAny(written, "$`"):
		return n.doc.Errorf(key, "untrusted has a variable in %q, which is not expanded; write the path out", written)
	case written != strings.TrimSpace(written) || strings.Contains(written, `\`):
		return n.doc.Errorf(key,
			"untrusted has %q, with a backslash or a space at its end, and there is no such directory", written)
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
