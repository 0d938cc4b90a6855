// Package omp adds to OMP's adapter what is logic rather than format: where its
// roots are, how it reads its arguments, and how to pin it to one session.
package omp

import (
	"path/filepath"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/store"
	"ompkit/internal/store/logfile"
)

// Name is the name of OMP's adapter, and of its program.
const Name = "omp"

// These are the variables by which OMP chooses a root.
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

// These are the variables by which OMP takes its logins from a broker.
const (
	brokerURLVar      = "OMP_AUTH_BROKER_URL"
	brokerTokenVar    = "OMP_AUTH_BROKER_TOKEN"
	brokerPoolVar     = "OMP_AUTH_BROKER_ACCOUNT_POOL_FILE"
	brokerSnapshotVar = "OMP_AUTH_BROKER_SNAPSHOT_CACHE"
	brokerCacheVar    = "OMP_AUTH_BROKER_SNAPSHOT_TTL_MS"
)

// Agent is OMP.
type Agent struct{ agent.Plain }

// New returns OMP with an adapter. It refuses an adapter that names other homes than those of layout.go,
// since they would be ignored.
func New(plain agent.Plain) (agent.Agent, error) {
	const reason = "is fixed for OMP, whose homes are found by its own rules; add another with [[roots]] in the config"
	home := &plain.Spec.Home
	switch {
	case filepath.Clean(home.Default) != "~/"+defaultConfigDir+"/agent":
		return nil, plain.Spec.Errorf("home.default", reason)
	case home.Env != "" && home.Env != agentDirVar:
		return nil, plain.Spec.Errorf("home.env", reason)
	case home.SessionDirEnv != "" && home.SessionDirEnv != sessionDirVar:
		return nil, plain.Spec.Errorf("home.session_dir_env", reason)
	case plain.Spec.Arguments.NoDoubleDash:
		return nil, plain.Spec.Errorf("arguments.no_double_dash", "cannot be set for OMP, which has one")
	}
	return Agent{plain}, nil
}

// Title is "OMP".
func (Agent) Title() string { return "OMP" }

// OwnsSessionDirs marks OMP as the agent of --session-dir.
func (Agent) OwnsSessionDirs() {}

// Store returns the adapter's files, with what refine knows of them.
func (a Agent) Store() store.Store { return &logfile.Store{Spec: a.Spec, Refine: refine} }

// Command pins OMP to the account, the root and any session.
func (a Agent) Command(request agent.Request) (agent.Invocation, error) {
	if request.Session == nil {
		return a.start(request)
	}
	command, err := a.resume(request)
	return agent.Invocation{Command: command}, err
}

var (
	titleSource    = []adapter.Source{{In: adapter.First, Path: "source"}}
	firstMessageID = []adapter.Source{{In: adapter.Head, Where: adapter.OfType("message"), Path: "id"}}
)

// refine drops the title that --from-codex gives a session, which it takes from
// the column in which Codex keeps the first prompt.
func refine(file *logfile.File, found *store.Metadata) {
	if found.Title != "" && file.Text(titleSource, logfile.Near) != "user" &&
		strings.HasPrefix(file.Text(firstMessageID, logfile.Far), "codex-") {
		found.Title = ""
	}
}
