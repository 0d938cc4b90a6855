// Package session defines a session, and the row that shows it to a user.
package session

import (
	"cmp"
	"slices"
	"time"

	"ompkit/internal/roots"
)

// Session is one conversation in a trusted root.
type Session struct {
	Agent   string
	ID      string
	ShortID string
	Title   string
	Created time.Time
	Updated time.Time
	// Size is that of its file in bytes, or 0 if that is not known.
	Size int64
	// Revision changes whenever what is stored of the session does.
	Revision int64
	Archived bool
	// MustBeRestored says that its agent would not resume it from the archive.
	MustBeRestored bool
	// Empty marks a file with no conversation, which no agent has open or as a job. It can be
	// read, since a conversation may be about to start in it, but is neither listed nor resumed.
	Empty bool
	// Headless says whether a script or an SDK started the session.
	Headless Answer
	Recorded[string]
	Life
	Expiry

	// Parent is the ID of the session that started this one as a sub-agent, or "".
	Parent string
	// Link is what the parent's records call a sub-agent, where they do not give its ID.
	Link string

	// Successor is the last session that has the conversation, going by ContinuedIn, or nil.
	// Its Path is "" while it has no file.
	Successor *Session
	// Predecessor is the session that has been continued in this one, or nil. Predecessors can form a circle.
	Predecessor *Session
	// OnlyInJob marks a session whose conversation is in no file yet, so that it can only be attached to.
	OnlyInJob bool

	// Path is canonical. Entry is the name under which the agent finds the file, and differs if that is a symlink.
	Path, Entry string
	// Container is the file that holds the session among others, or "". Path and Entry are then its name and the ID.
	Container string
	// Aliases are the other files that were merged into this session.
	Aliases []string
	// Roots are all that reach the file. The first is the one that it is listed under.
	Roots []*roots.Root
	// Far is nil for a session of this machine.
	Far *Far
}

// Life is whether an agent has a session open.
type Life struct {
	// Running is only ever what can be proven.
	Running Answer
	// Job is the ID under which the agent has the session as a background job, if it does.
	Job string
}

// File returns the canonical path of the file that holds the session.
func (s *Session) File() string { return cmp.Or(s.Container, s.Path) }

// Root returns the root that the session is listed under.
func (s *Session) Root() *roots.Root { return s.Roots[0] }

// Account returns the settings and logins with which to resume the session.
func (s *Session) Account() roots.Account { return roots.Owner(s.Roots) }

// AgentLabel names the session's agent, and the account that it resumes in unless that is the usual one.
func (s *Session) AgentLabel() string {
	if s.Far != nil {
		return s.Far.Label
	}
	return roots.Label(s.Roots)
}

// TitleLabel returns the session's title, or says that it has none.
func (s *Session) TitleLabel() string { return cmp.Or(s.Title, "(untitled)") }

// SubagentName returns what to call a sub-agent among its parent's events.
func (s *Session) SubagentName() string { return cmp.Or(s.Title, s.ID) }

// Under returns the session as another of its roots lists it, or nil if none
// has that directory. The profile decides between roots that share one.
func (s *Session) Under(dir, profile string) *Session {
	i := slices.IndexFunc(s.Roots, func(root *roots.Root) bool { return root.Dir == dir && root.Profile == profile })
	if i < 0 {
		i = slices.IndexFunc(s.Roots, func(root *roots.Root) bool { return root.Dir == dir })
	}
	if i < 0 {
		return nil
	}
	view := *s
	view.Roots = slices.Concat(s.Roots[i:i+1], s.Roots[:i], s.Roots[i+1:])
	return &view
}

// Ref is the session's short name, for a message or a command that the user may copy.
func (s *Session) Ref() string { return s.Agent + ":" + s.ShortID }

// WithoutContinued returns the sessions other than those whose successor is among them.
func WithoutContinued(sessions []*Session) []*Session {
	if !slices.ContainsFunc(sessions, func(s *Session) bool { return s.Successor != nil }) {
		return sessions
	}
	listed := make(map[string]bool, len(sessions))
	for _, s := range sessions {
		listed[s.Path] = true
	}
	return slices.DeleteFunc(slices.Clone(sessions), func(s *Session) bool {
		return s.Successor != nil && listed[s.Successor.Path]
	})
}
