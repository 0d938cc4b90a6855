// Package store says how an agent's sessions are found and what a listing may learn of them, however they
// are kept. A store gives metadata only, and never a message. Its subpackages are the ways of keeping them.
package store

import (
	"cmp"
	"time"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
)

// Store is where one agent keeps sessions. It is safe for concurrent use, and only ever reads.
type Store interface {
	// Find returns the units in a root. It opens a file only if that holds many sessions.
	Find(root *roots.Root, trust *roots.Trust) Found
	// FindAt is Find for the units at a path. It lists a directory only for a part of the path that is "*".
	FindAt(root *roots.Root, path string, trust *roots.Trust) Found
	// MayHold reports whether a unit's name allows it to be that of the session with an ID.
	MayHold(unit Unit, id string) bool
	// Places returns the files of which one is written to when a unit changes.
	Places(unit Unit) []string
	// WrittenBeside returns the paths of the other sessions of the same project that have changed after both
	// the unit and a time.
	WrittenBeside(unit Unit, since time.Time) []string
	// Stamp returns a value that changes whenever what Read gives for the unit may.
	Stamp(unit Unit) (Stamp, error)
	// Read returns the metadata in a unit that has a stamp. An error means that it could not be read at all.
	// What an earlier Read of the unit has searched, if there was one, need not be searched again.
	Read(unit Unit, stamp Stamp, earlier Searched, trust *roots.Trust) (Metadata, error)
	// FindSubagents returns the transcripts that a session's place shows to be those of its own sub-agents.
	// Find may set aside more, which name their parent themselves.
	FindSubagents(root *roots.Root, parent Unit, id string, trust *roots.Trust) Found
	// ReadSubagent is Read for a sub-agent's transcript.
	ReadSubagent(unit Unit, trust *roots.Trust) (SubagentMetadata, error)
	// Turn returns how the last turn in a unit stands, which may be a sub-agent's.
	Turn(unit Unit) (Turn, error)
	// Titles returns by ID the titles that the agent keeps apart from the units, or a Skip if they cannot be read.
	Titles(root *roots.Root, trust *roots.Trust) (map[string]string, *Skip)
	// Retentions returns how long a root's settings keep a session.
	// It may call projects for the directories that the agent has run in, whose settings can change the period.
	Retentions(root *roots.Root, projects func() []string, trust *roots.Trust) Retentions
	// Supersedes reports whether a unit takes the place of another one that has the same ID.
	Supersedes(unit, other Unit) bool
}

// LateFinder is a Store that can find a session's latest sub-agents for less than it costs to list them all.
type LateFinder interface {
	// LateSubagents returns the IDs of some of them, by their links.
	LateSubagents(parent Unit) map[string]string
}

// TitleChecker is a Store that lists titles which may have been copied from a prompt.
type TitleChecker interface {
	// OwnTitles reports for each of some listed units whether its title is known to be no prompt.
	OwnTitles(units []Unit) []bool
}

// Unit is something that may hold a session, and that can be cached as a whole.
type Unit struct {
	// Path is canonical. Entry is the name under which the agent finds the unit, and may be a symlink.
	Path, Entry string
	// Container is the canonical file that holds the unit among others, or "". Path and Entry are then no file's.
	Container string
	// Listed is set if finding the unit has told all about it, so that it need not be read.
	Listed *Listed
	// Linked says that a symlink was followed somewhere below the root.
	Linked   bool
	Archived bool
}

// File returns the file that holds the unit.
func (u Unit) File() string { return cmp.Or(u.Container, u.Path) }

// UnitOf returns the unit that holds a session.
func UnitOf(s *session.Session) Unit {
	return Unit{Path: s.Path, Entry: s.Entry, Container: s.Container, Archived: s.Archived}
}

// Inside returns the unit with an ID in a container.
func Inside(container, id string) Unit {
	path := container + "/" + id
	return Unit{Path: path, Entry: path, Container: container}
}

// Listed is what a container has said of a unit, and the state that it was in.
type Listed struct {
	SubagentMetadata
	Stamp Stamp
}

// Found is what a root holds.
type Found struct {
	Units []Unit
	// Subagents are the listed units that name a parent.
	Subagents []Unit
	// Shared are the files that change with any of the listed units, and so do not tell which one has.
	Shared []string
	// Dirs are the canonical directories in which more units could appear, each before those in it.
	Dirs []string
	// Index is the file in which the agent keeps titles apart from the units, if it does.
	Index   string
	Skipped []Skip
}

// Stamp is the state of a unit's file, and of the side file or the log that adds to it if there is one.
type Stamp struct{ File, Side files.Stamp }

// Settled reports whether a later change is sure to alter the stamp.
func (s Stamp) Settled(now time.Time) bool { return s.File.Settled(now) && s.Side.Settled(now) }

// Modified returns when either file was last modified.
func (s Stamp) Modified() time.Time { return time.Unix(0, max(s.File.Modified, s.Side.Modified)) }

// Revision returns a number that changes when either file is written to.
func (s Stamp) Revision() int64 { return s.File.Size + s.Side.Size + s.Modified().UnixNano() }

// Retentions say how long the sessions of one root are kept. A nil retention means that the agent deletes none.
type Retentions struct {
	Usual *session.Retention
	// ByProject has the directories whose own settings hold for their sessions instead.
	ByProject map[string]*session.Retention
	// Places are where a change could alter them.
	Places []string
}

// In returns the retention of the sessions in a directory.
func (r Retentions) In(dir string) *session.Retention {
	if own, hasOwn := r.ByProject[dir]; hasOwn {
		return own
	}
	return r.Usual
}
