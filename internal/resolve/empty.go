package resolve

import (
	"slices"

	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
)

// withoutEmptyTwins drops each file that has no conversation, if another has the conversation of its ID.
func withoutEmptyTwins(matches []*session.Session) []*session.Session {
	return slices.DeleteFunc(slices.Clone(matches), func(s *session.Session) bool {
		return s.Empty && slices.ContainsFunc(matches, func(twin *session.Session) bool {
			return !twin.Empty && twin.Key().AnyFile() == s.Key().AnyFile()
		})
	})
}

func (r *Resolver) refuseEmpty(s *session.Session) error {
	title := r.Agents.Named(s.Agent).Title()
	return exit.Errorf(exit.Failure, "%s has no conversation, so %s would refuse to resume it", s.Ref(), title).
		Hint("there is no message in %s", s.Path)
}
