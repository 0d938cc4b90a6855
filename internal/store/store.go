// Package store says how an agent's sessions are found and what a listing may learn of them, however they
// are kept. A store gives metadata only, and never a message. Its subpackages are the ways of keeping them.
package store

import (
	"time"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
)

// Store is where one agent keeps sessions. It is safe for concurrent use, and only ever reads.
type Store interface {
	// Find returns the units in a root. It lists directories, and opens nothing else.
	Find(root *roots.Root, trust *roots.Trust) Found
	// FindAt is Find for the units at a path. It lists a directory only for a part of the path that is "*".
	FindAt(root *roots.Root, path string, trust *roots.Trust) Found
	// Stamp returns a value that changes whenever what Read gives for the unit may.
	Stamp(unit Unit) (Stamp, error)
	// Read returns the metadata in a unit that has a stamp. An error means that it could not be read at all.
	// What an earlier Read of the unit has searched, if there was one, need not be searched again.
	Read(unit Unit, stamp Stamp, earlier Searched, trust *roots.Trust) (Metadata, error)
	// FindSubagents returns the transcripts that a session's place shows to be those of its own sub-agents.
	// Find may set aside more, which name their parent themselves.
	FindSubagents(root *roots.Root, parent Unit, trust *roots.Trust) Found
	// ReadSubagent is Read for a sub-agent's transcript.
	ReadSubagent(unit Unit, trust *roots.Trust) (SubagentMetadata, error)
	// Turn returns how the last turn in a unit stands, which may be a sub-agent's.
	Turn(unit Unit) (Turn, error)
	// Titles returns by ID the titles that the agent keeps apart from the units, or a Skip if they cannot be read.
	Titles(root *roots.Root, trust *roots.Trust) (map[string]string, *Skip)
	// Retention returns how long a root's settings keep a session, or nil if the agent deletes none there.
	// It may call projects for the directories that the agent has run in, whose settings can shorten the period.
	// It also returns the places at which a change could alter that.
	Retention(root *roots.Root, projects func() []string, trust *roots.Trust) (*session.Retention, []string)
	// Supersedes reports whether a unit takes the place of another one that has the same ID.
	Supersedes(unit, other Unit) bool
}

// Unit is something that may hold a session, and that can be cached as a whole.
type Unit struct {
	// Path is canonical. Entry is the name under which the agent finds the unit, and may be a symlink.
	Path, Entry string
	// Linked says that a symlink was followed somewhere below the root.
	Linked   bool
	Archived bool
}

// Found is what a root holds.
type Found struct {
	Units []Unit
	// Dirs are the canonical directories in which more units could appear, each before those in it.
	Dirs []string
	// Index is the file in which the agent keeps titles apart from the units, if it does.
	Index   string
	Skipped []Skip
}

// Stamp is the state of a unit's file, and of the side file that adds to it if there is one.
type Stamp struct{ File, Side files.Stamp }

// Settled reports whether a later change is sure to alter the stamp.
func (s Stamp) Settled(now time.Time) bool { return s.File.Settled(now) && s.Side.Settled(now) }
