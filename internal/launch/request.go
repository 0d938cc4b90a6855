package launch

import (
	"cmp"
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/launch/dials"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/printable"
)

// Request is one launch, as the user has set it up.
type Request struct {
	// Resume is nil for a new session.
	Resume *Target
	// Reopen is set instead to go back to an earlier launch whose session is in no listing.
	Reopen *Reopening
	// Fork has Resume go on in a copy, in the current directory.
	Fork bool
	// In is where to run if the session's directory is gone.
	In string

	Dials dials.Dials
	// DialsFault says why the remembered dials are not known. It stops any launch that they would apply to.
	DialsFault error
	// Choice is for a resume, which the dials' own models never reach.
	Choice agent.Choice
	// Bare leaves out the preset and the vault, even those that the config puts in the place of the built-in ones.
	Bare bool

	Args arguments.Line
	Task agent.Task
	// Host is where the agent runs. It is "" for a headless task, and for any other it then means this terminal.
	Host     string
	Workflow string
	// ProjectPrompt is set if the task's prompt is the project's, and the user has not allowed it as it is.
	ProjectPrompt *ProjectPrompt

	DryRun bool
	Allowed
	// Flags are those of code's own that a suggested command has to repeat.
	Flags []string

	// chat is the session that a ChatMaker has made for this launch.
	chat string
}

// Target is a session to resume, with what the rest of its listing says about it.
type Target struct {
	session.Row
	// Lookalikes are the sessions that its agent might take its ID for.
	Lookalikes []*session.Session
	// Naming are the arguments that name exactly this session to our commands.
	Naming []string
	// WayIn joins the session where it is running, if a way is known.
	WayIn *child.Command
	// Whereabouts says where it is running, in words that can follow "it is", or is "".
	Whereabouts string
	// Next is its successor, if the conversation has been carried on in one.
	Next *Target
}

// Reopening is what a launch's record says about where it was.
type Reopening struct {
	Root, Dir string
	// Chat is the ID that a ChatMaker gave. Without one, the agent takes its latest session.
	Chat string
}

// Allowed are the stops that the user has chosen to go past.
type Allowed struct {
	Unchecked     bool // The model is not to be checked.
	Running       bool // The session may be running.
	Continued     bool // The session may have a successor.
	NewProfile    bool // The agent may create the profile.
	SharedHome    bool // The home may be another agent's.
	ProjectBroker bool // The project may choose the broker.
	ProjectTask   bool // The prompt may be the project's.
}

// Agent returns the name of the agent that the request is for.
func (r Request) Agent() string {
	if r.Resume != nil {
		return r.Resume.Agent
	}
	return r.Dials.Agent
}

// Vault returns the name of the selected vault.
func (r Request) Vault() string { return cmp.Or(r.Dials.Vault, config.BuiltinVault) }

// Preset returns the name of the selected preset.
func (r Request) Preset() string { return cmp.Or(r.Dials.Preset, config.NoPreset) }

// NeedsDirectory reports whether the user has yet to say where to run.
func (r Request) NeedsDirectory() bool {
	return r.Resume != nil && !r.Fork && r.In == "" && r.Resume.LacksDirectory()
}

// Suggest returns the code command that resumes, with this request's setup, the session that some arguments name.
func (r Request) Suggest(naming []string) string {
	flags := r.Flags
	if r.In != "" {
		flags = append([]string{"--in", r.In}, flags...)
	}
	return "code --resume " + printable.Shell(slices.Concat(naming, flags, child.Mask(r.Args.Words()))...)
}
