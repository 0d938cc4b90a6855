package board

import (
	"cmp"
	"fmt"
	"slices"

	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/process"
	"ompkit/internal/sys/tmux"
)

// Entry is one session in one process. Its row has no Path while there is no file, and no ID if that is not proven.
type Entry struct {
	session.Row
	status.Status

	Process process.Info
	// InDaemon says that the process serves several windows, and does not say which one shows the session.
	InDaemon bool
	// Terminal is the one that the process reads, or "". Pane is nil unless it is proven to be that terminal.
	Terminal string
	Pane     *tmux.Pane
}

// Identity is what an entry has in common with the same one in a later look.
type Identity struct {
	Machine, Agent, ID string
	PID                int
}

// Identity returns the entry's identity.
func (e *Entry) Identity() Identity {
	return Identity{Machine: e.Machine(), Agent: e.Agent, ID: e.ID, PID: e.Process.PID}
}

// IsOn reports whether the entry is of a session, and not of a copy with the same ID.
func (e *Entry) IsOn(s *session.Session) bool {
	switch {
	case e.Agent != s.Agent || e.ID != s.ID || e.ID == "" || e.Machine() != s.Machine():
		return false
	case e.Path != "" && (e.Path == s.Path || slices.Contains(s.Aliases, e.Path)):
		return true
	case e.Path != "" && s.Path != "" && !slices.Contains(e.Aliases, s.Path) && isStillThere(s):
		return false
	}
	return s.Under(e.Root().Dir, "") != nil
}

// isStillThere reports whether a session's file is where it was listed. Another machine's is taken to be.
func isStillThere(s *session.Session) bool { return s.Far != nil || files.Exists(s.File()) }

// On returns the first of some entries that is of a session, or nil.
func On(entries []Entry, s *session.Session) *Entry {
	for i := range entries {
		if entries[i].IsOn(s) {
			return &entries[i]
		}
	}
	return nil
}

// Same returns the one of some entries that has an identity, or nil.
func Same(entries []Entry, identity Identity) *Entry {
	for i := range entries {
		if entries[i].Identity() == identity {
			return &entries[i]
		}
	}
	return nil
}

// Addresses returns the set of the entries' files.
func Addresses(entries []Entry) map[string]bool {
	addresses := map[string]bool{}
	for _, e := range entries {
		addresses[e.Address()] = true
	}
	delete(addresses, "")
	return addresses
}

// Count returns how many entries are in each state of an open session.
func Count(entries []Entry) map[status.State]int {
	counts := map[status.State]int{}
	for _, state := range status.OfOpen {
		counts[state] = 0
	}
	for _, e := range entries {
		counts[e.State]++
	}
	return counts
}

// SortByNeed puts the entries that need the user first.
func SortByNeed(entries []Entry) {
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(status.Compare(a.Status, b.Status), a.Process.PID-b.Process.PID, a.Key().Compare(b.Key()))
	})
}

// Whereabouts says what is known of where the session is open, in words that can follow "it is".
func (e *Entry) Whereabouts() string {
	if e.Far != nil {
		return "on " + e.Machine() + ", " + e.whereOnItsMachine()
	}
	return e.whereOnItsMachine()
}

func (e *Entry) whereOnItsMachine() string {
	switch {
	case e.Job != "":
		return "the background job " + e.Job
	case e.Pane != nil:
		return "in tmux at " + e.Pane.Label
	case e.InDaemon:
		return fmt.Sprintf("in %s's daemon (process %d), which does not say in which window", e.Agent, e.Process.PID)
	case e.Terminal != "":
		return fmt.Sprintf("on %s (process %d)", e.Terminal, e.Process.PID)
	}
	return fmt.Sprintf("in process %d, which has no terminal", e.Process.PID)
}

// CanBeJoined reports whether there is a proven way to the session.
func (e *Entry) CanBeJoined() bool { return e.Job != "" || e.Pane != nil }
