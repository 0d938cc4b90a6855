package launch

import (
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/launch/dials"
	"ompkit/internal/launch/recipe"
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
	// Fork has Resume go on in a copy. With ForkHere too, that runs in the current directory, as the agent's own would.
	Fork, ForkHere bool
	// Handoff is set for a new session that is to carry on the conversation of another.
	Handoff *Handoff
	// Restores says that Resume was cut off, and is on offer.
	Restores bool
	// In is where to run if the session's directory is gone.
	In string

	Dials dials.Dials
	// DialsFault says why the remembered dials are not known. It stops any launch that they would apply to.
	DialsFault error
	// AsCurrent leaves the session's recipe alone, and goes by the dials. AsRecorded refuses a session that has none.
	AsCurrent, AsRecorded bool
	// Changed is what the user has chosen in the place of what a recipe has, and Without names its flags to drop.
	Changed Changed
	Without []string
	// Choice is for a resume, which the dials' own models never reach.
	Choice agent.Choice
	// Bare leaves out the preset and the vault, even those that the config puts in the place of the built-in ones.
	// A recipe's still apply.
	Bare bool

	Args arguments.Line
	Task agent.Task
	// Host is where the agent runs. It is "" for a headless task, and for any other it then means this terminal.
	Host     string
	Workflow string
	// ProjectPrompt is set if the task's prompt is the project's, and the user has not allowed it as it is.
	ProjectPrompt *ProjectPrompt

	DryRun bool
	// CannotAsk lets the model of the last reply stand in for one that is in doubt, as there is no terminal.
	CannotAsk bool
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
	Recipe      recipe.Found
	// Kept is read from the session's file, and so only Check sets it.
	Kept agent.Kept
	// Next is its successor, if the conversation has been carried on in one.
	Next *Target
}

// Handoff is a conversation for a new session to carry on.
type Handoff struct {
	From *Target
	// File has the conversation as Markdown.
	File child.Overlay
}

// origin returns the session that the request starts from, or nil.
func (r Request) origin() *Target {
	if r.Handoff != nil {
		return r.Handoff.From
	}
	return r.Resume
}

// Reopening is what a launch's record says about where it was.
type Reopening struct {
	Root, Dir string
	// Chat is the ID that a ChatMaker gave. Without one, the agent takes its latest session.
	Chat string
}

// Allowed are the stops that the user has chosen to go past.
type Allowed struct {
	Unchecked      bool // The model is not to be checked.
	Running        bool // The session may be running.
	Continued      bool // The session may have a successor.
	NewProfile     bool // The agent may create the profile.
	SharedHome     bool // The home may be another agent's.
	ProjectBroker  bool // The project may choose the broker.
	Bypass         bool // A recorded bypass may come back.
	RememberBypass bool // It may do so from now on.
	ProjectTask    bool // The prompt may be the project's.
}

// Agent returns the name of the agent that the request is for.
func (r Request) Agent() string {
	if r.Resume != nil {
		return r.Resume.Agent
	}
	return r.Dials.Agent
}

// NeedsDirectory reports whether the user has yet to say where to run.
func (r Request) NeedsDirectory() bool {
	return r.origin() != nil && !r.ForkHere && r.In == "" && r.origin().LacksDirectory()
}

// Suggest returns the code command that resumes, with this request's setup, the session that some arguments name.
func (r Request) Suggest(naming []string) string {
	flags := r.Flags
	if r.In != "" {
		flags = append([]string{"--in", r.In}, flags...)
	}
	args := child.Mask(r.Args.Words())
	switch {
	case r.Handoff != nil:
		return "code handoff " + printable.Shell(slices.Concat(naming, flags, behindEnd(args))...)
	case r.Fork:
		return "code fork " + printable.Shell(slices.Concat(naming, flags, args)...)
	}
	return "code --resume " + printable.Shell(slices.Concat(naming, flags, args)...)
}

func behindEnd(args []string) []string {
	if args == nil {
		return nil
	}
	return append([]string{arguments.End}, args...)
}
