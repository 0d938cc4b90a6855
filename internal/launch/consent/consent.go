// Package consent remembers what the user has allowed a project to do, until that changes.
package consent

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/state"
)

const version = 1

// Consent is one thing that a project asks for.
type Consent struct {
	Kind    string // such as "workflow"
	Subject string // where it is asked for
	Content string // A change in it needs consent anew. Only its hash is stored.
}

type stored struct {
	Version int    `json:"version"`
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
	SHA256  string `json:"sha256"`
}

// Given reports whether the user has allowed it as it is now. A file that cannot be read allows nothing.
func (c Consent) Given(env environ.Env) bool {
	s, err := state.Read[stored](c.path(env), version)
	return err == nil && s.SHA256 == c.hash()
}

// Remember stores that the user has allowed it.
func (c Consent) Remember(env environ.Env) error {
	return state.Write(c.path(env), stored{Version: version, Kind: c.Kind, Subject: c.Subject, SHA256: c.hash()})
}

func (c Consent) hash() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(c.Content))) }

func (c Consent) path(env environ.Env) string {
	return filepath.Join(env.StateDir(), "consents", fmt.Sprintf("%s-%.16x.json", c.Kind, sha256.Sum256([]byte(c.Subject))))
}
