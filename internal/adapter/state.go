package adapter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// State says how to tell from the end of a session's file what its agent is doing.
type State struct {
	// Time is the path of a record's time.
	Time string
	// Records are tried in order on each record, and the first that fits says what it means.
	Records []StateRecord
	// Asks are the tools that do nothing but wait for the user.
	Asks []string
	// OtherCommands are the agent's subcommands that hold no session.
	OtherCommands []string `toml:"other_commands"`
	// Daemons are the subcommands of the processes that one window starts, and that others share.
	Daemons []string
	// Titles is nil for an agent whose terminal's title says nothing.
	Titles *Titles
	// Background is nil unless a sub-agent that is in its parent's file can outlast the parent's turn.
	Background *Background
}

// Titles are the patterns of the titles that an agent gives its terminal.
type Titles struct {
	// Working is for an agent that can be interrupted without leaving a record.
	Working Pattern
	// Approval is the title while it asks for permission.
	Approval Pattern
}

// Background describes the records between which a sub-agent is at work.
type Background struct {
	// ID is the path of the sub-agent's ID in all of them.
	ID     string
	Starts Where
	Ends   []Where
}

// StateRecord is one kind of record that says something about a turn.
type StateRecord struct {
	Where Where
	// Has is the path of a value that must be neither null nor false. If Pattern is set, it must match that value.
	Has     string
	Pattern Pattern

	Means  Meaning
	Reason string
	// Outlasts says that the record still holds when the next one to mean anything means idle.
	Outlasts bool

	// Settles says that another record may follow at once and mean something else, so this one counts a moment later.
	Settles bool

	// ID and Name are the paths of a call's ID and tool. They are in each item of the list at Each, if that is set.
	Each, ID, Name string
}

// Meaning is what a record says about its turn.
type Meaning string

// A record has one of these meanings.
const (
	MeansWorking Meaning = "working"
	MeansIdle    Meaning = "idle"
	MeansFailed  Meaning = "failed"
	MeansUnknown Meaning = "unknown"
	MeansCall    Meaning = "call"
	// MeansApproval is a request for the user's permission, which a result with the same ID answers.
	MeansApproval Meaning = "approval"
	MeansResult   Meaning = "result"
)

var meanings = []Meaning{MeansWorking, MeansIdle, MeansFailed, MeansUnknown, MeansCall, MeansApproval, MeansResult}

// IsAboutCalls reports whether a record with the meaning names calls.
func (m Meaning) IsAboutCalls() bool { return m == MeansCall || m == MeansApproval || m == MeansResult }

func (s *State) check() (found *fault) {
	if s.Records == nil {
		return require(s.Time == "" && s.Asks == nil && s.Titles == nil && s.Background == nil,
			"state", "needs state.records")
	}
	found = cmp.Or(checkPath(s.Time, "state.time"), s.Background.check())
	for _, record := range s.Records {
		found = cmp.Or(found, record.check("state.records"))
	}
	return found
}

func (b *Background) check() (found *fault) {
	const key = "state.background"
	if b == nil {
		return nil
	}
	found = cmp.Or(
		require(b.ID != "" && b.Starts != nil && b.Ends != nil, key, "needs id, starts and ends"),
		checkPath(b.ID, key),
		b.Starts.check(key),
	)
	for _, end := range b.Ends {
		found = cmp.Or(found, end.check(key))
	}
	return found
}

func (r *StateRecord) check(key string) (found *fault) {
	found = r.Where.check(key)
	// Nothing of the value at "has" is shown, so its path may lead into a list.
	has := strings.ReplaceAll(r.Has, ".0.", ".")
	for _, path := range []string{has, r.Each, r.ID, r.Name} {
		found = cmp.Or(found, checkPath(cmp.Or(path, "unset"), key))
	}
	return cmp.Or(found,
		require(slices.Contains(meanings, r.Means), key,
			fmt.Sprintf("means %q, which is not working, idle, failed, unknown, call, approval or result", r.Means)),
		require(!r.Pattern.IsSet() || r.Has != "", key, `has a pattern without "has"`),
		require(r.Means.IsAboutCalls() == (r.ID != ""), key,
			"needs an id for a call, an approval or a result, and for no other"),
		require((r.Means == MeansCall) == (r.Name != ""), key, "needs a name for a call, and for no other"),
		require(r.Each == "" || r.ID != "", key, `has "each" without an id`),
	)
}
