// Package attach finds the way back to a launch from its record. A record may have come with a clone, so only
// its plain words reach a command, and its root counts only as far as it is one of the trusted roots.
package attach

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/launch"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/tmux"
)

// Way is how to get back to a launch. Besides Warning, exactly one of its fields is set.
type Way struct {
	// Notes tell the user, where this terminal cannot be joined to the launch.
	Notes []Note
	// Join leads to what is still running.
	Join *child.Command
	// Resume is the launch's session, to be resumed in the host ResumeIn.
	Resume   *session.Session
	ResumeIn string
	// Reopen goes back to a session that is in no listing.
	Reopen *launch.Request
	// Candidates are the sessions that may be the launch's, for the user to choose from.
	Candidates []*session.Session

	Warning string
}

// Note is a sentence, and perhaps the command that it speaks of.
type Note struct {
	Text    string
	Command []string
}

// Finder finds the way back to one launch.
type Finder struct {
	records.Record
	// Others are the records that it was found among.
	Others  []records.Record
	Planner *launch.Planner
	// Resolver returns the listing, which it reads only if it is called.
	Resolver func() *resolve.Resolver

	// Last lets an agent that does not tell its session take its latest one.
	Last bool
	// Force goes back to the launch's own session even if that has a successor.
	Force bool
}

// LastHint says what Last does.
const LastHint = "--last lets the agent take its latest session there, which may be another"

// Find returns the way back.
func (f Finder) Find() (Way, error) {
	if err := f.check(); err != nil {
		return Way{}, err
	}
	// Resuming a session that has been continued leads to a stop, which offers the successor.
	if old := f.continued(); old != nil {
		return Way{Resume: old, ResumeIn: host.Terminal}, nil
	}
	multiplexer, isMultiplexer := host.Named(string(f.Host)).(host.Multiplexer)
	if f.Host == "" {
		return Way{Notes: f.tellHeadless()}, nil
	}
	pane := f.Pane()
	switch {
	case pane != nil && !f.State().Over() && !f.Last:
		return Way{Join: new(pane.Visit())}, nil
	case isMultiplexer:
		return f.toMultiplexer(multiplexer, pane), nil
	case f.inOwnHost():
		return f.toOwnHost()
	}
	return Way{Notes: f.tellWindow()}, nil
}

func (f Finder) agent() agent.Agent { return f.Planner.Agents.Named(f.Agent) }

func (f Finder) inOwnHost() bool { return string(f.Host) == f.Agent && f.agent() != nil }

// canTakeLatest reports whether the launch's session is not known, and its agent can be told to take its latest.
func (f Finder) canTakeLatest() bool {
	if !f.inOwnHost() || f.HostSessionID != "" {
		return false
	}
	spec := f.agent().Adapter().Launch
	return spec != nil && spec.Latest != nil
}

func (f Finder) check() error {
	for _, dir := range []string{string(f.Root), f.Cwd} {
		if dir != "" && f.Planner.Roots.Trust.Refuses(f.Planner.Env.Canonical(dir)) {
			return roots.Refusal("the launch " + f.ID)
		}
	}
	if f.Planner.Agents.Named(string(f.Host)) != nil && !f.inOwnHost() {
		const message = "the launch %s has the host %s and the engine %s, which cannot be"
		return exit.Errorf(exit.Failure, message, f.ID, f.Host, f.Agent)
	}
	if f.Last && !f.canTakeLatest() {
		const message = "--last is for a launch in an agent's own host, such as codex, whose session is not known"
		return exit.Errorf(exit.Usage, message)
	}
	return nil
}

// continued returns the launch's session if its conversation has gone on in another, to which the host does not lead.
func (f Finder) continued() *session.Session {
	leadsOn := f.Host == "" || f.inOwnHost() && f.HostHandle != ""
	if f.Force || leadsOn || f.HostSessionID == "" {
		return nil
	}
	if f.agent() == nil || f.agent().Adapter().Metadata.ContinuedIn == nil {
		return nil
	}
	if s, err := f.session(); err == nil && s.Successor != nil {
		return s
	}
	return nil
}

// session looks the launch's session up in the listing.
func (f Finder) session() (*session.Session, error) {
	reference := resolve.Reference{Agent: f.Agent, ID: string(f.HostSessionID), Root: string(f.Root), Row: true}
	return f.Resolver().Resolve(reference)
}

func (f Finder) toMultiplexer(window host.Multiplexer, pane *tmux.Pane) Way {
	handle := string(f.HostHandle)
	over := f.State().Over()
	there := handle != "" && window.Has(context.Background(), handle)
	if there && !over {
		return Way{Join: &child.Command{Argv: window.Return(handle), Dir: f.Planner.Env.Dir}}
	}
	notes := f.tellWindow()
	const stillThere = "Its window is still there, with its last words:"
	switch {
	case there:
		notes = append(notes, Note{stillThere, window.Return(handle)})
	case pane != nil:
		notes = append(notes, Note{stillThere, pane.Visit().Argv})
	case !over:
		list, whyMissing := window.List()
		notes = append(notes, Note{whyMissing + " To list this one's:", list})
	}
	return Way{Notes: notes}
}

func (f Finder) toOwnHost() (Way, error) {
	jobs, hasJobs := f.agent().(agent.Backgrounder)
	_, makesChats := f.agent().(agent.ChatMaker)
	switch {
	case hasJobs && !f.Last:
		return f.toJob(jobs)
	case f.Last:
		warning := "--last takes the latest session in " + f.Cwd +
			", which may be another session than this launch's, or a new one"
		return Way{Reopen: f.reopening(), Warning: warning}, nil
	case f.canTakeLatest() && f.isListed():
		return f.toCandidates()
	case f.HostSessionID == "":
		return Way{Notes: f.tellWindow()}, nil
	case makesChats && !f.Planner.IsInstalled(f.agent()):
		return Way{Notes: []Note{{f.agent().Title() + "'s CLI is not on PATH. Where it is:", f.chatCommand()}}}, nil
	case makesChats:
		return Way{Reopen: f.reopening()}, nil
	case !f.agent().Adapter().HasSessions():
		return Way{Notes: f.tellWindow()}, nil
	}
	s, err := f.session()
	return Way{Resume: s, ResumeIn: f.Agent}, err
}

func (f Finder) toJob(jobs agent.Backgrounder) (Way, error) {
	id := string(cmp.Or(f.HostHandle, f.HostSessionID)) // A job keeps its ID when its session changes.
	if id == "" {
		list := append([]string{f.Planner.Program(f.agent())}, jobs.ListJobsArgs()...)
		text := "Its job's ID is not known. To list " + f.agent().Title() + "'s background sessions:"
		return Way{Notes: []Note{{text, list}}}, nil
	}
	command, err := f.Planner.AttachToRecordedJob(f.agent(), string(f.Root), id)
	return Way{Join: &command}, err
}

func (f Finder) reopening() *launch.Request {
	r := &launch.Request{Host: f.Agent, Bare: true}
	r.Dials.Agent = f.Agent
	r.Running = f.Force
	r.Reopen = &launch.Reopening{Root: string(f.Root), Dir: f.Cwd, Chat: string(f.HostSessionID)}
	return r
}

// toCandidates leaves the choice to the user, since the agent does not say which session it has started.
func (f Finder) toCandidates() (Way, error) {
	env := f.Planner.Env
	dir := env.Canonical(f.Cwd)
	since := f.StartedAt.Truncate(time.Second)
	candidates := slices.DeleteFunc(f.Resolver().Catalog.Selected(), func(s *session.Session) bool {
		inOtherRoot := f.Root != "" && s.Under(string(f.Root), "") == nil
		return s.Agent != f.Agent || s.Created.Before(since) || inOtherRoot || env.Canonical(s.Cwd) != dir
	})
	if len(candidates) == 0 {
		const message = "no %s session was begun in %s since the launch %s"
		return Way{}, exit.Errorf(exit.Failure, message, f.agent().Title(), f.Cwd, f.ID).Hint(LastHint)
	}
	return Way{Candidates: candidates}, nil
}
