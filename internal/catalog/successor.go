package catalog

import (
	"slices"

	"ompkit/internal/running"
	"ompkit/internal/session"
)

// linkSuccessors finds, for each session that its agent has carried on under another ID, where the conversation is now.
func linkSuccessors(all []*session.Session, survey *running.Survey) {
	if !slices.ContainsFunc(all, func(s *session.Session) bool { return s.ContinuedIn != "" }) {
		return
	}
	byID := make(map[session.Key]*session.Session, len(all))
	for _, s := range all {
		byID[s.Key().AnyFile()] = s
	}
	for _, s := range all {
		if s.ContinuedIn != "" {
			s.Successor = lastSuccessor(s, byID, survey)
		}
	}
}

// lastSuccessor follows ContinuedIn from a session to the last one that has the conversation, or returns nil.
//
// Until its next prompt, a successor has no file or one with only its title. Its job has the conversation
// all the same. If that job has been removed, the old session is all that there is.
func lastSuccessor(s *session.Session, byID map[session.Key]*session.Session, survey *running.Survey) *session.Session {
	seen := map[string]bool{s.ID: true}
	last := s
	for last.ContinuedIn != "" && !seen[last.ContinuedIn] {
		seen[last.ContinuedIn] = true
		next := byID[session.Key{Agent: s.Agent, Root: s.Root().Dir, ID: last.ContinuedIn}]
		if next == nil {
			next = &session.Session{Agent: s.Agent, ID: last.ContinuedIn, ShortID: last.ContinuedIn, Roots: s.Roots}
			next.Life = survey.Life(next)
		}
		if next.Empty || next.Cwd == "" && next.Job == "" && next.Running != session.Yes {
			break
		}
		if next.Cwd == "" {
			next.Cwd = last.Cwd
			next.OnlyInJob = true
		}
		next.Predecessor = last
		last = next
	}
	// Sessions that continue one another in a circle have no successor, since none is later than the others.
	if last == s || last.ContinuedIn == s.ID {
		return nil
	}
	return last
}
