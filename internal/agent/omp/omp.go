// Package omp adds to OMP's adapter what is logic rather than format: where its
// roots are, how it reads its arguments, and how to pin it to one session.
package omp

import (
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/store/logfile"
)

// Name is OMP's provider name, and that of its program.
const Name = "omp"

// The variables by which OMP chooses a root.
const (
	profileVar    = "OMP_PROFILE"
	oldProfileVar = "PI_PROFILE"
	configDirVar  = "PI_CONFIG_DIR"
	agentDirVar   = "PI_CODING_AGENT_DIR"
	sessionDirVar = "PI_CODING_AGENT_SESSION_DIR"
	dataHomeVar   = "XDG_DATA_HOME"
	stateHomeVar  = "XDG_STATE_HOME"
)

// sessionDirSuffix also matches the OMP_ spelling of the variable, which a .env file may use.
const sessionDirSuffix = "CODING_AGENT_SESSION_DIR"

// The variables by which OMP takes its logins from a broker.
const (
	brokerURLVar      = "OMP_AUTH_BROKER_URL"
	brokerTokenVar    = "OMP_AUTH_BROKER_TOKEN"
	brokerPoolVar     = "OMP_AUTH_BROKER_ACCOUNT_POOL_FILE"
	brokerSnapshotVar = "OMP_AUTH_BROKER_SNAPSHOT_CACHE"
	brokerCacheVar    = "OMP_AUTH_BROKER_SNAPSHOT_TTL_MS"
)

// Agent is OMP.
type Agent struct{ agent.Plain }

var (
	titleSource    = []adapter.Source{{In: adapter.First, Path: "source"}}
	firstMessageID = []adapter.Source{{In: adapter.Head, Where: map[string]string{"type": "message"}, Path: "id"}}
)

// Refine drops the title that --from-codex gives a session, which it takes from
// the column in which Codex keeps the first prompt.
func (Agent) Refine(file *logfile.File, found *logfile.Metadata) {
	if found.Title != "" && file.Text(titleSource, logfile.Near) != "user" &&
		strings.HasPrefix(file.Text(firstMessageID, logfile.Far), "codex-") {
		found.Title = ""
	}
}
