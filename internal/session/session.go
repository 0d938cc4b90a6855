// Package session defines a session, and the row that shows it to a user.
package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ompkit/internal/roots"
)

// Session is one conversation in a trusted root.
type Session struct {
	Agent    string
	ID       string
	ShortID  string
	Title    string
	Cwd      string // as recorded
	Created  time.Time
	Updated  time.Time
	Archived bool
	Life

	// ContinuedIn is the ID under which the agent has carried the conversation on. Successor is the
	// last session on that way which has the conversation, or nil. Its Path is "" while it has no file.
	ContinuedIn string
	Successor   *Session
	OnlyInJob   bool // It is a successor whose conversation is in no file yet, so that it can only be attached to.

	Path    string   // canonical
	Entry   string   // the name under which the agent finds it; Path, unless that is a symlink
	Aliases []string // the other files that were merged into this session
	// Roots are all that reach the file. The first is the one that it is listed under.
	Roots []*roots.Root
}

// Life is whether an agent has a session open.
type Life struct {
	Running Liveness
	Job     string // the ID under which its agent has it as a background job, if it does
}

// Liveness is only ever what can be proven.
type Liveness int

// The answers.
const (
	Unproven Liveness = iota
	Running
	Stopped
)

// Root returns the root that the session is listed under.
func (s *Session) Root() *roots.Root { return s.Roots[0] }

// Account returns the settings and logins with which to resume the session.
func (s *Session) Account() roots.Account {
	owner := slices.IndexFunc(s.Roots, func(root *roots.Root) bool { return !root.Unowned })
	return s.Roots[max(owner, 0)].Account
}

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
	return slices.DeleteFunc(slices.Clone(sessions), func(s *Session) bool { return s.Successor != nil && listed[s.Successor.Path] })
}

// CompareIdentity orders sessions in a way that owes nothing to time or place.
func CompareIdentity(a, b *Session) int {
	return cmp.Or(
		strings.Compare(a.Agent, b.Agent),
		strings.Compare(a.Root().Dir, b.Root().Dir),
		strings.Compare(a.ID, b.ID),
		strings.Compare(a.Path, b.Path),
	)
}
