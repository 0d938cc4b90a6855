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
	// Kind is the sort of thing that is asked for, such as "workflow".
	Kind string
	// Subject says where it is asked for.
	Subject string
	// Content needs consent anew when it changes. Only its hash is stored.
	Content string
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
	name := fmt.Sprintf("%s-%.16x.json", c.Kind, sha256.Sum256([]byte(c.Subject)))
	return filepath.Join(env.StateDir(), "consents", name)
}
