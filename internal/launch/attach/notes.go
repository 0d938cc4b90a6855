package attach

import (
	"fmt"
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/sys/exit"
)

// This file has what the user is told where this terminal cannot be joined to a launch.

// stateSentence says how the launch stands, with a space behind it, or returns "" if that is not known.
func (f Finder) stateSentence() string {
	state := f.State()
	switch {
	case state == records.Ended && f.ExitCode != nil && *f.ExitCode != 0:
		return fmt.Sprintf("It has ended with status %d. ", *f.ExitCode)
	case state.Over():
		return fmt.Sprintf("It has %s. ", state)
	case state == records.Running:
		return "It is running. "
	}
	return ""
}

// naming returns the arguments that name the session to our commands, or nil if they do not know it.
func (f Finder) naming() []string {
	if f.HostSessionID == "" || !f.isListed() {
		return nil
	}
	if s, err := f.session(); err == nil {
		return f.Resolver().Naming(s)
	}
	return nil
}

func (f Finder) isListed() bool { return f.agent() != nil && f.agent().Adapter().HasSessions() }

func (f Finder) tellHeadless() []Note {
	notes := []Note{{Text: f.stateSentence() + "It was started headless. Its log is " + string(f.LogPath)}}
	if f.LogPath == "" {
		notes[0].Text = f.stateSentence() + "It was started headless, and no log was kept."
	}
	if naming := f.naming(); naming != nil {
		notes = append(notes, Note{"To read its session:", append([]string{"omp-tail"}, naming...)})
	}
	return notes
}

// tellWindow says where the launch is or was, and how to open its session again.
func (f Finder) tellWindow() []Note { return append([]Note{f.tellPlace()}, f.tellReopening()...) }

func (f Finder) tellPlace() Note {
	window := host.Named(string(f.Host))
	_, isMultiplexer := window.(host.Multiplexer)
	switch {
	case f.State().Over():
		return Note{Text: f.stateSentence() + "Its directory was " + f.Cwd}
	case window == nil:
		return Note{Text: "It was started in a terminal, in " + f.Cwd + "; if that is still open, go back to it."}
	case f.HostHandle != "" && !isMultiplexer:
		return Note{"It was started in " + window.Name() + ". To go to it there:", window.Return(string(f.HostHandle))}
	}
	windowName := host.WindowPrefix + f.ID
	return Note{Text: fmt.Sprintf("It was started in %s. Look there for %s, in %s", window.Name(), windowName, f.Cwd)}
}

func (f Finder) tellReopening() []Note {
	reopen := "To reopen its session:"
	if !f.State().Over() {
		reopen = "Once it has ended, to reopen its session:"
	} else if holder := f.holder(); holder != nil {
		reopen = "The launch " + holder.ID + " has its session now. Once that has ended, to reopen it:"
	}

	maker, makesChats := f.agent().(agent.ChatMaker)
	naming := f.naming()
	switch {
	case naming != nil:
		return []Note{{reopen, slices.Concat([]string{"code", "--resume"}, naming)}}
	case f.isListed() && f.HostSessionID != "":
		return []Note{{Text: f.whyNoSession()}}
	case makesChats && f.HostSessionID != "":
		return []Note{{reopen, f.chatCommand()}}
	case makesChats:
		pick := append([]string{f.Planner.Program(f.agent())}, maker.PickChatArgs()...)
		return []Note{{"Its chat's ID is not known. To pick it, in that directory:", pick}}
	case f.isListed():
		return []Note{{"Its session's ID is not known. To pick it, in that directory:", []string{"code", "history"}}}
	}
	return nil
}

// whyNoSession says why the session that the record names cannot be offered.
func (f Finder) whyNoSession() string {
	if _, err := f.session(); exit.From(err).Status != exit.Failure {
		return "Its session cannot be named: " + err.Error()
	}
	if f.State().Over() {
		return "No session of it is there to resume. An agent saves none before its first prompt."
	}
	return "No session of it is there yet."
}

// holder returns a launch that is running this one's session, or nil.
func (f Finder) holder() *records.Record {
	for _, other := range f.Others {
		if other.IsOf(f.Key()) && other.State() == records.Running {
			return &other
		}
	}
	return nil
}

// chatCommand returns the command line that opens a ChatMaker's chat again.
// The line is only shown, so its directory may be gone.
func (f Finder) chatCommand() []string {
	a := f.agent()
	request := agent.Request{ID: string(f.HostSessionID), Program: f.Planner.Program(a), Env: f.Planner.Env, Dir: f.Cwd}
	call, _ := a.Command(request) // It fails only for arguments or a task, and there are none.
	return call.Argv
}
