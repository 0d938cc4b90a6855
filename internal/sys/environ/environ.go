// Package environ is the caller's surroundings as a value: variables, home and
// working directory. Roots and plans are worked out from it alone.
package environ

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Env is an immutable snapshot of a process's environment.
type Env struct {
	Home string
	// Dir is the working directory, with symlinks resolved.
	Dir  string
	vars map[string]string
}

// New returns the environment of a process that runs in dir with vars.
func New(dir string, vars map[string]string) Env {
	return Env{Home: filepath.Clean(vars["HOME"]), Dir: dir, vars: vars}
}

// Current returns this process's environment.
func Current() (Env, error) {
	vars := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		vars[name] = value
	}
	if !filepath.IsAbs(vars["HOME"]) {
		return Env{}, exit.Errorf(exit.Usage, "HOME is not set to an absolute path").
			Hint("the agents keep their sessions below it")
	}
	dir, err := syscall.Getwd()
	if err != nil {
		// The directory may have been removed. That must not be an error, since a
		// shell left in a removed worktree is just where people look for a lost session.
		dir = filepath.Join("/", vars["PWD"])
	}
	return New(dir, vars), nil
}

// Get returns a variable's value, or "" if it is unset.
func (e Env) Get(name string) string { return e.vars[name] }

// Lookup returns a variable's value and whether it is set.
func (e Env) Lookup(name string) (string, bool) {
	value, ok := e.vars[name]
	return value, ok
}

// With returns a copy of e in which name has the given value.
func (e Env) With(name, value string) Env {
	e.vars = maps.Clone(e.vars)
	e.vars[name] = value
	return e
}

// Abs makes a path typed by the user absolute, expanding a leading "~". An
// absolute path keeps its spelling, which some agents use as a key.
func (e Env) Abs(path string) string {
	switch {
	case HasTilde(path):
		return e.Home + path[1:]
	case filepath.IsAbs(path):
		return path
	}
	return filepath.Join(e.Dir, path)
}

// Canonical is Abs with symlinks resolved.
func (e Env) Canonical(path string) string { return files.Canonical(e.Abs(path)) }

// HasTilde reports whether path starts at the home directory.
func HasTilde(path string) bool { return path == "~" || strings.HasPrefix(path, "~/") }

// ConfigDir returns the directory that holds config.toml and the user's adapters.
func (e Env) ConfigDir() string { return e.ownDir("XDG_CONFIG_HOME", ".config") }

// CacheDir returns the directory that holds the disposable metadata cache.
func (e Env) CacheDir() string { return e.ownDir("XDG_CACHE_HOME", ".cache") }

// StateDir returns the directory that holds what is neither configuration nor disposable.
func (e Env) StateDir() string { return e.ownDir("XDG_STATE_HOME", ".local/state") }

func (e Env) ownDir(variable, fallback string) string {
	base := e.Get(variable)
	if !filepath.IsAbs(base) { // The XDG specification says to ignore a relative path.
		base = filepath.Join(e.Home, fallback)
	}
	return filepath.Join(base, "code")
}
