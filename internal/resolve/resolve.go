// Package resolve turns a reference into exactly one trusted session, or an
// error that lists the candidates. It never chooses.
package resolve

import (
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/catalog"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
)

// minAbbreviation is the fewest characters that may stand for a longer ID.
const minAbbreviation = 4

// Resolver answers references from one catalog.
type Resolver struct {
	Env     environ.Env
	Agents  agent.Registry
	Catalog *catalog.Catalog
	// Suggest returns a command that selects a session, given arguments that name only it.
	Suggest func(s *session.Session, naming []string) string
	// Objection, if set, returns the selector that leaves out a session of a selected root, or "", and why it does.
	Objection func(*session.Session) (selector, why string)

	// piped has the only candidates, if they came from stdin, each as its row listed it.
	piped map[session.Key]*session.Session
	// pipedUntrusted has the untrusted rows on stdin. They are no candidates, but explain why a reference matched none.
	pipedUntrusted []Reference

	indexes
	untrustedNames []string

	// pipedRefs are what OnlyAmong was given, and subagents resolves among the sub-agents once one is looked for.
	pipedRefs []Reference
	subagents *Resolver
}

// Resolve returns the one session that ref names among the candidates. It refuses one that cannot be resumed.
func (r *Resolver) Resolve(ref Reference) (*session.Session, error) {
	s, err := r.ResolveReadable(ref)
	switch {
	case err != nil:
		return nil, err
	case s.Parent != "":
		return nil, r.refuseSubagent(s)
	case s.Empty:
		return nil, r.refuseEmpty(s)
	}
	return s, nil
}

// resolveListed returns the one candidate that ref names in the catalog's own list.
func (r *Resolver) resolveListed(ref Reference) (*session.Session, error) {
	matches, err := r.match(ref)
	if err != nil {
		return nil, err
	}
	var candidates []*session.Session
	for _, s := range matches {
		if r.piped != nil {
			s = r.piped[s.Key().AnyRoot()]
		}
		if s != nil && r.Catalog.Wants(s) {
			candidates = append(candidates, s)
		}
	}
	if len(candidates) == 0 {
		return nil, r.explainMiss(ref, preferFull(matches, ref))
	}
	// The filter comes last, so that a full ID which it leaves out is not taken for the start or end of another.
	named := withoutEmptyTwins(preferFull(candidates, ref))
	candidates = r.withoutObjection(named)
	switch len(candidates) {
	case 0:
		return nil, r.explainObjections(ref, named)
	case 1:
		if err := r.checkAbbreviation(ref, candidates[0]); err != nil {
			return nil, err
		}
		return candidates[0], nil
	}
	failure := exit.Errorf(exit.Ambiguous, "%s is ambiguous: it matches %d sessions", ref, len(candidates))
	return nil, r.withSessions(failure, candidates)
}

// OnlyAmong makes the sessions that these references name the only candidates.
// One that names no trusted session adds nothing.
func (r *Resolver) OnlyAmong(refs []Reference) {
	r.piped = map[session.Key]*session.Session{}
	r.pipedRefs = refs
	for _, ref := range refs {
		matches, err := r.match(ref)
		if err != nil && exit.From(err).Status == exit.Untrusted {
			r.pipedUntrusted = append(r.pipedUntrusted, ref)
		}
		for _, s := range preferFull(matches, ref) {
			r.piped[s.Key().AnyRoot()] = s
		}
	}
}

// match returns every trusted session that ref could mean, selected or not.
func (r *Resolver) match(ref Reference) ([]*session.Session, error) {
	if ref.Machine != "" { // A file here may have the very same path.
		return nil, exit.Errorf(exit.Failure, "%s is a session of the machine %s", ref, ref.Machine)
	}
	if ref.Agent != "" {
		if err := r.Agents.CheckListed(ref.Agent); err != nil {
			return nil, err
		}
	}
	path := r.canonical(ref.Path)
	root := r.canonical(ref.Root)
	trust := r.Catalog.Set.Trust
	if trust.Refuses(path) || trust.Refuses(root) {
		return nil, roots.Refusal(ref.String())
	}

	// The ID is no fallback for a path that has gone, because the session that has the ID now may be a copy.
	var pool []*session.Session
	switch {
	case path == "":
		pool = r.withAffix(ref.ID)
	case r.withFile(path+"/"+ref.ID) != nil: // The file holds many sessions, which need not all be compared.
		pool = r.withFile(path + "/" + ref.ID)
	default:
		pool = r.withFile(path)
	}
	id := session.Fold(ref.ID)
	var matches []*session.Session
	for _, s := range pool {
		named := id == "" || session.Fold(s.ID) == id || !ref.Row && len(id) >= minAbbreviation
		if !named || ref.Agent != "" && s.Agent != ref.Agent {
			continue
		}
		if root != "" {
			s = s.Under(root, ref.Profile)
		}
		if s != nil {
			matches = append(matches, s)
		}
	}
	return matches, nil
}

// canonical returns the canonical form of a path, or "" for none. The paths in a row are
// usually in the catalog as they stand, and then the file system need not be asked.
func (r *Resolver) canonical(path string) string {
	isRoot := func(root *roots.Root) bool { return root.Dir == path }
	if path == "" || r.withFile(path) != nil || slices.ContainsFunc(r.Catalog.Set.Roots, isRoot) {
		return path
	}
	return r.Env.Canonical(path)
}

// abbreviates reports whether short may stand for id. Both must have been folded.
func abbreviates(short, id string) bool {
	return len(short) >= minAbbreviation && (strings.HasPrefix(id, short) || strings.HasSuffix(id, short))
}

// preferFull keeps the sessions whose full ID was given, if there are any.
func preferFull(matches []*session.Session, ref Reference) []*session.Session {
	partial := func(s *session.Session) bool { return !strings.EqualFold(s.ID, ref.ID) }
	full := slices.DeleteFunc(slices.Clone(matches), partial)
	if len(full) > 0 {
		return full
	}
	return matches
}
