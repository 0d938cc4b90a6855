package pidfile

import (
	"cmp"
	"path/filepath"
	"slices"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/sys/process"
)

type evidence struct {
	spec  *adapter.Adapter
	set   *roots.Set
	locks func() *process.Locks

	homes   []string
	places  []string
	notices []notice
}

// Life rules a session out only if every run keeps a file, and each of those can be read.
func (e *evidence) Life(s *session.Session) (life session.Life) {
	if e.spec.Running.Always {
		life.Running = session.No
	}
	for _, found := range e.notices {
		switch {
		case !isInHome(s, found.home):
		case found.session == s.ID:
			return session.Life{Running: session.Yes}
		case found.session == "":
			life.Running = session.Unknown
		}
	}
	return life
}

func isInHome(s *session.Session, home string) bool {
	return slices.ContainsFunc(s.Roots, func(root *roots.Root) bool { return root.Account.Dir == home })
}

// Left reports whether the claim's own process names another session, as it does after a /clear.
func (e *evidence) Left(claim *claims.Claim, s *session.Session) bool {
	return slices.ContainsFunc(e.notices, func(found notice) bool {
		// An agent that the claim's own has started as a tool has no terminal.
		isOwn := claim.Covers(found.process.PID) && process.TerminalOf(found.process.PID) != ""
		return isOwn && found.session != "" && found.session != s.ID
	})
}

// Openings returns one for each file.
func (e *evidence) Openings() (openings []agent.Opening) {
	for _, found := range e.notices {
		opening := agent.Opening{
			Agent: e.spec.Name, Root: e.rootOf(found), Cwd: cmp.Or(found.cwd, process.Dir(found.process.PID)),
			Process: found.process, Began: found.process.Started,
		}
		opening.IsTorn = !session.ValidID(found.session)
		if !opening.IsTorn {
			opening.ID = found.session
			opening.IsGuess = true
		}
		// A file in a session's own directory is made when the process takes that session up.
		_, _, hasID := e.spec.Running.Directories()
		if hasID {
			opening.Began = found.written
			opening.Otherwise = []string{filepath.Join(filepath.Dir(found.path), "*")}
		}
		openings = append(openings, opening)
	}
	return openings
}

// rootOf returns the root that a process keeps its sessions in, or nil if that is none of ours.
func (e *evidence) rootOf(found notice) *roots.Root {
	apart := process.Variable(found.process.PID, e.spec.Home.StoreEnv)
	if apart != "" {
		theirs := e.set.Env
		theirs.Dir = cmp.Or(process.Dir(found.process.PID), theirs.Dir)
		return e.set.AtHome(e.spec.Name, theirs.Canonical(apart))
	}
	return e.set.AtHome(e.spec.Name, found.home)
}

// Places returns the directories in which the files appear, and those files that count.
func (e *evidence) Places() []string { return e.places }
