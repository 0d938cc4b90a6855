// Package records keeps a record of each launch. A record says what code started,
// and is not the agent's session. It may also have come with a clone, so it is only ever data.
package records

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/session"
	"ompkit/internal/sys/process"
	"ompkit/internal/sys/tmux"
)

const version = 1

// Record is one launch. Scripts depend on exactly these keys.
type Record struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Agent   string `json:"engine"`

	Host          Text `json:"host"`          // A headless launch has no host.
	HostSessionID Text `json:"hostSessionId"` // This ID is the one that the agent uses.
	HostHandle    Text `json:"hostHandle"`
	Root          Text `json:"root"`
	Workflow      Text `json:"workflow"`

	Cwd       string     `json:"cwd"`
	StartedAt time.Time  `json:"startedAt"`
	EndedAt   *time.Time `json:"endedAt"`
	ExitCode  *int       `json:"exitCode"`

	// PID and PIDStart identify the code process that will record the end.
	PID      *int `json:"pid"`
	PIDStart Text `json:"pidStart"`
	LogPath  Text `json:"logPath"`
}

// Text is a string that is null in JSON when it is empty.
type Text string

// MarshalJSONTo writes the string, or null.
func (t Text) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if t == "" {
		return encoder.WriteToken(jsontext.Null)
	}
	return encoder.WriteToken(jsontext.String(string(t)))
}

// New returns the record of a launch that starts now.
func New(agent, host, cwd string) Record {
	return Record{
		Version:   version,
		ID:        strings.ToLower(rand.Text()[:10]),
		Agent:     agent,
		Host:      Text(host),
		Cwd:       cwd,
		StartedAt: now(),
	}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// Own makes this process the one that answers for the launch.
func (r *Record) Own() {
	r.PID = new(os.Getpid())
	r.PIDStart = Text(process.StartOf(os.Getpid()))
	// The launch may have been recorded as failed already, if its host was slow to start this process.
	r.EndedAt = nil
	r.ExitCode = nil
}

// End notes that the launch has ended with a status.
func (r *Record) End(status int) {
	r.EndedAt = new(now())
	r.ExitCode = &status
}

// State is how a launch stands.
type State string

// A launch is in one of these states.
const (
	Running State = "running"
	Ended   State = "ended"
	Died    State = "died"    // The launch's process has gone without recording an end.
	Unknown State = "unknown" // No process of ours watches the launch.
)

// Over reports whether the launch is known to run no more.
func (s State) Over() bool { return s == Ended || s == Died }

// State returns how the launch stands now.
func (r *Record) State() State {
	switch {
	case r.EndedAt != nil:
		return Ended
	case r.PID == nil:
		return Unknown
	}
	start := process.StartOf(*r.PID)
	switch {
	case start != "" && r.PIDStart == "":
		return Unknown
	case start != "" && start == string(r.PIDStart):
		return Running
	}
	return Died
}

// Pane returns the tmux pane that the launch's process is on, or nil. It does not go by any name, which can change.
func (r *Record) Pane() *tmux.Pane {
	p, isThere := r.Process()
	if !isThere {
		return nil
	}
	pane, _ := new(tmux.Panes).Of(p.PID, process.TerminalOf(p.PID))
	return pane
}

// Process returns the code process that watches the launch, and whether that very process is still there.
func (r *Record) Process() (process.Info, bool) {
	if r.PID == nil {
		return process.Info{}, false
	}
	p, isRunning := process.Lookup(*r.PID)
	return p, isRunning && p.Start == string(r.PIDStart)
}

// IsOf reports whether the launch is known to be of a session.
func (r *Record) IsOf(key session.Key) bool { return r.HostSessionID != "" && r.Key() == key.AnyFile() }

// Key returns as much of its session's key as the record has.
func (r *Record) Key() session.Key {
	return session.Key{Agent: r.Agent, Root: string(r.Root), ID: string(r.HostSessionID)}
}

// word matches what can be given to another program with no risk of being read as a flag, a path or a format.
// The length is checked apart, since compiling a counted repeat would cost every start of the shim half a millisecond.
var word = regexp.MustCompile(`^[A-Za-z0-9][\w.:-]*$`)

const maxWord = 128

func isWord(value string) bool { return len(value) <= maxWord && word.MatchString(value) }

// Word returns a value if it is fit for a record's IDs and names, and otherwise nothing.
func Word(value string) Text {
	if !isWord(value) {
		return ""
	}
	return Text(value)
}

// check returns what is wrong with a record that was found in a directory of some name.
func (r *Record) check(name string) error {
	optional := func(value Text) bool { return value == "" || isWord(string(value)) }
	absolute := func(path Text) bool { return path == "" || filepath.IsAbs(string(path)) }
	switch {
	case r.Version < 1 || r.StartedAt.IsZero():
		return errors.New("it has no version or no start")
	case r.ID != name || !isWord(r.ID):
		return errors.New("its id is not the name of its directory")
	case !isWord(r.Agent) || !optional(r.Host) || !optional(r.HostSessionID) || !optional(r.HostHandle):
		return errors.New("its engine, host, hostSessionId or hostHandle is not a plain word")
	case !filepath.IsAbs(r.Cwd) || !absolute(r.Root) || !absolute(r.LogPath):
		return errors.New("its cwd, root or logPath is not an absolute path")
	case r.PID != nil && *r.PID < 1:
		return errors.New("its pid is not that of a process")
	}
	return nil
}
