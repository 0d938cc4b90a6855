// Package codex adds to Codex's adapter the rule that joins a rewound thread's files.
package codex

import (
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
)

// Agent is the Codex CLI.
type Agent struct{ agent.Plain }

// Continues is true: each rewind starts a file.
func (Agent) Continues() bool { return true }

// Generation returns the rollout ID that a rewind adds to a file's name. It is
// a UUIDv7, so the greatest is the newest; a thread's first file has none.
func (Agent) Generation(path string) string {
	_, rollout, _ := strings.Cut(adapter.Stem(path), "_")
	if len(rollout) != len("00000000-0000-0000-0000-000000000000") {
		return "" // somebody's copy, such as "…_old"
	}
	return strings.ToLower(rollout)
}
