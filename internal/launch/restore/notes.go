// Package restore finds the sessions that were open when their machine, terminal or tmux went away.
//
// Each launch on a terminal keeps a note of its session, and removes that when the user ends it.
// A note whose processes have gone therefore stands for a session that was cut off.
package restore

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ompkit/internal/running/claims"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/process"
	"ompkit/internal/sys/state"
)

const (
	version = 1
	// keptFor is how long a session is offered.
	keptFor = 30 * 24 * time.Hour
)

// Note says that some processes have a session open. Its ID is "" for as long as the session is not proven.
type Note struct {
	// The claim's version is the note's.
	claims.Claim

	// Launch names the note. For a launch that has a record, it is that record's ID.
	Launch string `json:"launch"`
	Cwd    string `json:"cwd"`
	// UnwatchedOn is the terminal of a launch whose end no process of ours will see, and otherwise "".
	UnwatchedOn string `json:"unwatched_on,omitempty"`
	// Dismissed says that the note only keeps an agent's own trace of the session from being offered again.
	Dismissed bool `json:"dismissed,omitzero"`

	written time.Time
}

// isOutOfSight reports whether the note's processes may still run, in a container whose processes cannot be seen.
func (n Note) isOutOfSight() bool {
	mayRun := func(p claims.Process) bool { return process.IsOfThisBoot(p.Start) }
	return n.Domain != process.Domain() && slices.ContainsFunc(n.Processes, mayRun)
}

// Notes is the directory that has a file for each note.
type Notes string

// NotesOf returns the notes in the user's state directory.
func NotesOf(env environ.Env) Notes { return Notes(filepath.Join(env.StateDir(), "open")) }

func (n Notes) path(launch string) string { return filepath.Join(string(n), launch+".json") }

// Write stores a note, in place of those of the earlier launches of its session that have been cut off.
func (n Notes) Write(note Note) error {
	note.Version = version
	if err := state.Write(n.path(note.Launch), note); err != nil {
		return err
	}
	for _, other := range n.all() {
		isReplaced := note.ID != "" && other.AnyFile() == note.AnyFile() && !other.Dismissed
		isOver := other.Launch != note.Launch && other.Holders() == nil
		if isOver && (isReplaced || time.Since(other.written) > keptFor) {
			n.Remove(other.Launch)
		}
	}
	return nil
}

// WriteUnwatched notes the claim of a process that is about to become the agent, if that is on a terminal.
func (n Notes) WriteUnwatched(claim claims.Claim, dir string) {
	terminal := process.TerminalOf(os.Getpid())
	if terminal != "" && claim.ID != "" {
		claim.Add(os.Getpid())
		launch := "shim-" + strings.ToLower(rand.Text()[:10])
		// A failure to store the claim beside it has been told already.
		_ = n.Write(Note{Claim: claim, Launch: launch, Cwd: dir, UnwatchedOn: terminal})
	}
}

// Remove forgets a launch.
func (n Notes) Remove(launch string) { os.Remove(n.path(launch)) }

// Of returns the note of a launch, and whether it has one.
func (n Notes) Of(launch string) (Note, bool) {
	note, err := state.Read[Note](n.path(launch), version)
	return note, err == nil && note.Launch == launch && process.IsOfThisMachine(note.Domain)
}

// all returns the notes of this machine, newest first. Those of another cannot be checked.
func (n Notes) all() (all []Note) {
	entries, _ := os.ReadDir(string(n))
	for _, entry := range entries {
		note, isOurs := n.Of(strings.TrimSuffix(entry.Name(), ".json"))
		if info, err := entry.Info(); isOurs && err == nil {
			note.written = info.ModTime()
			all = append(all, note)
		}
	}
	slices.SortFunc(all, func(a, b Note) int { return b.Since.Compare(a.Since) })
	return all
}

// Lock keeps any other restore waiting until unlock is called, so that no session is opened twice.
func (n Notes) Lock() (unlock func(), err error) { return state.Lock(string(n)) }
