package resolve

import (
	"slices"
	"strings"

	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/exit"
)

// Unreadable returns what could not be read and may hold the session that the user means: a file
// whose name matches ref, or a directory in a root that neither ref nor a selector leaves out.
func (r *Resolver) Unreadable(ref Reference) (skipped []store.Skip) {
	for _, fault := range r.Catalog.Faults() {
		agentFits := ref.Agent == "" || fault.Root.Agent == "" || ref.Agent == fault.Root.Agent
		if fault.HidesAny() && agentFits || r.fileNameMatches(fault.Path, ref) {
			skipped = append(skipped, fault)
		}
	}
	return skipped
}

// checkAbbreviation refuses an abbreviation that may also fit a session which could not be read.
// Its one match could then be another account's session than the one that is meant.
func (r *Resolver) checkAbbreviation(ref Reference, match *session.Session) error {
	if ref.Path != "" || r.piped != nil || strings.EqualFold(ref.ID, match.ID) {
		return nil
	}
	hidden := slices.DeleteFunc(r.Unreadable(ref), func(skip store.Skip) bool {
		// A database that cannot be read must not cost the use of the other agents' sessions.
		if skip.Kind == store.Unqueried {
			return skip.Root.Agent != match.Agent
		}
		return skip.Kind != store.Unlisted && skip.Kind != store.Unreadable
	})
	if len(hidden) == 0 {
		return nil
	}
	failure := exit.Errorf(exit.Ambiguous, "%s may be ambiguous, since not every session can be read", ref)
	for _, skip := range hidden {
		failure = failure.Hint("cannot read %s: %s", skip.Path, skip.Reason)
	}
	failure = failure.Hint("give the full ID, or leave that root out with a selector. The one match elsewhere is:")
	return r.withSessions(failure, []*session.Session{match})
}
