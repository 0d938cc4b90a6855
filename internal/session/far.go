package session

import "ompkit/internal/sys/repo"

// Far is what another machine has told of one of its sessions, beyond what any session has.
// No path of such a session means anything on this machine, and none may be opened here.
type Far struct {
	// Machine is the configured name, and Home the user's home directory there.
	Machine, Home string
	// Label names the agent and the account. Launched says what the recipe has, or is "" if that was not asked.
	Label, Launched string

	Place    *repo.Place
	Relation Relation
}

// Machine returns the name of the machine that has the session, or "" for this one.
func (s *Session) Machine() string {
	if s.Far == nil {
		return ""
	}
	return s.Far.Machine
}

// Address is Path in a form that tells machines apart. It is "" while the session has no file.
func (s *Session) Address() string {
	if s.Far == nil || s.Path == "" {
		return s.Path
	}
	return s.Far.Machine + ":" + s.Path
}

// OnMachine returns words such as " on devbox" to follow a session's name, or "" for a session of this machine.
func (s *Session) OnMachine() string {
	if s.Far == nil {
		return ""
	}
	return " on " + s.Far.Machine
}

// FarRow returns the row of another machine's session.
func (s *Session) FarRow() Row { return Row{Session: s, Place: s.Far.Place, Relation: s.Far.Relation} }
