// Package codex adds to Codex's adapter the rule that joins a rewound thread's files,
// and the proof that a thread is running.
package codex

import (
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/store"
	"ompkit/internal/store/logfile"
)

// Name is the name of Codex's adapter.
const Name = "codex"

// Agent is the Codex CLI.
type Agent struct{ agent.Plain }

// Title is "Codex".
func (Agent) Title() string { return "Codex" }

// Store returns the adapter's files, of which each rewind starts a new one.
func (a Agent) Store() store.Store { return &logfile.Store{Spec: a.Spec, Generation: generation} }

// generation returns the rollout ID that a rewind adds to a file's name. It is
// a UUIDv7, so the greatest is the newest; a thread's first file has none.
func generation(path string) string {
	_, rollout, _ := strings.Cut(adapter.Stem(path), "_")
	if len(rollout) != len("00000000-0000-0000-0000-000000000000") {
		return "" // The file is somebody's copy, such as "…_old".
	}
	return strings.ToLower(rollout)
}
