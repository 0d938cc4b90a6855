package resolve

import (
	"errors"
	"slices"

	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
)

// leftOutError marks the failure of a reference that would have matched, but for a selector.
type leftOutError struct{ error }

func (e leftOutError) Unwrap() error { return e.error }

// LeftOut marks an error as that of a reference which only a selector has kept from matching.
func LeftOut(err error) error { return leftOutError{err} }

// IsLeftOut reports whether a reference has failed only because a selector leaves its session out.
func IsLeftOut(err error) bool { return errors.As(err, &leftOutError{}) }

// withoutObjection returns those of the candidates that the filter keeps.
func (r *Resolver) withoutObjection(candidates []*session.Session) []*session.Session {
	if r.Objection == nil {
		return candidates
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(s *session.Session) bool {
		selector, _ := r.Objection(s)
		return selector != ""
	})
}

// explainObjections says why the filter keeps none of the sessions that match ref.
func (r *Resolver) explainObjections(ref Reference, matches []*session.Session) error {
	if len(matches) == 1 {
		selector, why := r.Objection(matches[0])
		failure := exit.Errorf(exit.Failure, "%s leaves out %s: %s", selector, ref, why)
		return leftOutError{r.withSessions(failure, matches)}
	}
	failure := exit.Errorf(exit.Failure, "the selectors leave out all %d sessions that match %s", len(matches), ref)
	for _, s := range matches {
		selector, why := r.Objection(s)
		failure = failure.Hint("%s leaves out %s: %s", selector, s.Ref(), why)
	}
	return leftOutError{failure}
}
