package adapter

import (
	"cmp"
	"path/filepath"

	"ompkit/internal/sys/environ"
)

// Home says where the agent keeps its state.
type Home struct {
	Default string
	// Env is the variable that names another home. If BelowEnv is set, the home is that entry of what Env names.
	Env      string
	BelowEnv string `toml:"below_env"`
	// Root is the subdirectory that is reported as a row's root. If it is empty, the home itself is reported.
	Root string
	// Companions are variables that make sense only for the home that they were set with.
	Companions []string

	// EnvIsShared says that another agent reads Env too. Without Signs, its value is taken for that one's.
	EnvIsShared bool `toml:"env_is_shared"`
	// Signs are globs for what only this agent makes in a home, by which a shared variable is decided.
	Signs []string
	// SessionDirEnv is the variable that names a directory in which session files lie directly.
	SessionDirEnv string `toml:"session_dir_env"`
	// StoreEnv is the variable that has the sessions kept apart from the home, whose settings still hold.
	// It names the directory in which the globs start, or the database.
	StoreEnv string `toml:"store_env"`
}

// NamedBy returns the home that a value of Env stands for.
func (h *Home) NamedBy(value string) string {
	if h.BelowEnv == "" {
		return value
	}
	return filepath.Join(value, h.BelowEnv)
}

// ValueFor returns the value of Env that stands for a home, or "" if none does.
func (h *Home) ValueFor(home string) string {
	switch {
	case h.Env == "":
		return ""
	case h.BelowEnv == "":
		return home
	case filepath.Base(home) == h.BelowEnv:
		return filepath.Dir(filepath.Clean(home))
	}
	return ""
}

func (h *Home) check() *fault {
	const notVariable = "must name a variable"
	isName := filepath.IsLocal(h.BelowEnv) && filepath.Base(h.BelowEnv) == h.BelowEnv
	return cmp.Or(
		require(filepath.IsAbs(h.Default) || environ.HasTilde(h.Default), "home.default", "must start with / or ~/"),
		require(h.Env == "" || variable.MatchString(h.Env), "home.env", notVariable),
		require(h.Env != "" || !h.EnvIsShared, "home.env_is_shared", "needs home.env"),
		require(h.BelowEnv == "" || h.Env != "" && isName, "home.below_env", "needs home.env, and must be one name"),
		require(h.BelowEnv == "" || !h.EnvIsShared && h.Signs == nil,
			"home.below_env", "does not go with env_is_shared or signs"),
		require(h.Root == "" || filepath.IsLocal(h.Root), "home.root", "must stay inside the home"),
		every(h.Signs, validGlob, "home.signs", notGlob),
		require(h.SessionDirEnv == "" || variable.MatchString(h.SessionDirEnv), "home.session_dir_env", notVariable),
		require(h.StoreEnv == "" || variable.MatchString(h.StoreEnv), "home.store_env", notVariable),
		require(h.StoreEnv == "" || h.StoreEnv != h.Env, "home.store_env", "must be another variable than home.env"),
		every(h.Companions, variable.MatchString, "home.companions", "is not a variable's name"),
	)
}
