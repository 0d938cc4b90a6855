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

const minAbbreviation = 4

// Resolver answers references from one catalog.
type Resolver struct {
	Env     environ.Env
	Agents  agent.Registry
	Catalog *catalog.Catalog
	// Suggest returns a command that selects a session, given arguments that name only it.
	Suggest func(s *session.Session, naming []string) string

	// piped has the only candidates, if they came from stdin, each as its row listed it.
	piped map[session.Key]*session.Session
	// Untrusted rows on stdin are no candidates, but explain why a reference matched none.
	pipedUntrusted []Reference

	indexes
	untrustedNames []string
}

// Resolve returns the one session that ref names among the candidates.
func (r *Resolver) Resolve(ref Reference) (*session.Session, error) {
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
	switch candidates = preferFull(candidates, ref); len(candidates) {
	case 0:
		return nil, r.explainMiss(ref, preferFull(matches, ref))
	case 1:
		if err := r.checkAbbreviation(ref, candidates[0]); err != nil {
			return nil, err
		}
		return candidates[0], nil
	}
	return nil, r.list(exit.Errorf(exit.Ambiguous, "%s is ambiguous: it matches %d sessions", ref, len(candidates)), candidates)
}

// OnlyAmong makes the sessions that these references name the only candidates.
// One that names no trusted session adds nothing.
func (r *Resolver) OnlyAmong(refs []Reference) {
	r.piped = map[session.Key]*session.Session{}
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
	if ref.Agent != "" {
		if err := r.Agents.CheckListed(ref.Agent); err != nil {
			return nil, err
		}
	}
	path, root := r.canonical(ref.Path), r.canonical(ref.Root)
	if trust := r.Catalog.Set.Trust; trust.Refuses(path) || trust.Refuses(root) {
		return nil, roots.Refusal(ref.String())
	}

	// A path that has gone is not made up for by the ID: what has it now may be a twin.
	var pool []*session.Session
	if path == "" {
		pool = r.withAffix(ref.ID)
	} else {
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

func (r *Resolver) canonical(path string) string {
	isRoot := func(root *roots.Root) bool { return root.Dir == path }
	if path == "" || r.withFile(path) != nil || slices.ContainsFunc(r.Catalog.Set.Roots, isRoot) { // as in a row
		return path
	}
	return r.Env.Canonical(path)
}

func abbreviates(short, id string) bool {
	return len(short) >= minAbbreviation && (strings.HasPrefix(id, short) || strings.HasSuffix(id, short))
}

// preferFull keeps the sessions whose full ID was given, if there are any.
func preferFull(matches []*session.Session, ref Reference) []*session.Session {
	partial := func(s *session.Session) bool { return !strings.EqualFold(s.ID, ref.ID) }
	if full := slices.DeleteFunc(slices.Clone(matches), partial); len(full) > 0 {
		return full
	}
	return matches
}
