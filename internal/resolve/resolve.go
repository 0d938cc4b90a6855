// Package resolve turns a reference into exactly one trusted session, or an
// error that lists the candidates. It never chooses.
package resolve

import (
	"maps"
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/catalog"
	"ompkit/internal/environ"
	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/session"
)

const minAbbreviation = 4

// Resolver answers references from one catalog.
type Resolver struct {
	Env     environ.Env
	Agents  map[string]agent.Agent
	Catalog *catalog.Catalog
	// Suggest returns a command that selects a session, given arguments that name only it.
	Suggest func(s *session.Session, naming []string) string

	piped map[*session.Session]bool // nil unless the candidates came from stdin
	// Untrusted rows on stdin are no candidates, but explain why a reference matched none.
	pipedUntrusted []Reference

	byAffix        map[string][]*session.Session
	byFile         map[string][]*session.Session
	untrustedNames []string
}

// Resolve returns the one session that ref names among the candidates.
func (r *Resolver) Resolve(ref Reference) (*session.Session, error) {
	matches, err := r.match(ref)
	if err != nil {
		return nil, err
	}
	candidates := slices.DeleteFunc(slices.Clone(matches), func(s *session.Session) bool {
		return !s.Selected || r.piped != nil && !r.piped[s]
	})
	switch candidates = preferFull(candidates, ref); len(candidates) {
	case 0:
		return nil, r.explainMiss(ref, preferFull(matches, ref))
	case 1:
		return candidates[0], nil
	}
	return nil, r.list(exit.Errorf(exit.Ambiguous, "%s is ambiguous: it matches %d sessions", ref, len(candidates)), candidates)
}

// OnlyAmong makes the sessions that these references name the only candidates.
// One that names no trusted session adds nothing.
func (r *Resolver) OnlyAmong(refs []Reference) {
	r.piped = map[*session.Session]bool{}
	for _, ref := range refs {
		matches, err := r.match(ref)
		if err != nil && exit.From(err).Status == exit.Untrusted {
			r.pipedUntrusted = append(r.pipedUntrusted, ref)
		}
		for _, s := range preferFull(matches, ref) {
			r.piped[s] = true
		}
	}
}

// match returns every trusted session that ref could mean, selected or not.
func (r *Resolver) match(ref Reference) ([]*session.Session, error) {
	if ref.Provider != "" {
		if err := CheckProvider(r.Agents, ref.Provider); err != nil {
			return nil, err
		}
	}
	path, root := r.canonical(ref.Path), r.canonical(ref.Root)
	if trust := r.Catalog.Set.Trust; trust.Refuses(path) || trust.Refuses(root) {
		return nil, untrusted(ref)
	}

	var pool []*session.Session
	switch {
	case path != "" && (ref.ID == "" || files.Exists(path)):
		pool = r.withFile(path)
	default: // also a row whose agent has since moved the file
		pool = r.withAffix(ref.ID)
	}
	id := session.Fold(ref.ID)
	var matches []*session.Session
	for _, s := range pool {
		if (ref.Provider == "" || s.Provider == ref.Provider) && (root == "" || s.InRoot(root)) &&
			(id == "" || session.Fold(s.ID) == id || !ref.Row && abbreviates(id, session.Fold(s.ID))) {
			matches = append(matches, s)
		}
	}
	return matches, nil
}

// CheckProvider returns an error that lists the providers if name is not one.
func CheckProvider(agents map[string]agent.Agent, name string) error {
	if agents[name] != nil {
		return nil
	}
	return exit.Errorf(exit.Usage, "unknown provider %q", name).
		Hint("the providers are: %s", strings.Join(slices.Sorted(maps.Keys(agents)), ", "))
}

func (r *Resolver) canonical(path string) string {
	if path == "" || r.withFile(path) != nil {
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

// withAffix returns a superset of the sessions whose ID begins or ends with id.
func (r *Resolver) withAffix(id string) []*session.Session {
	const indexed = 8 // as long as a short ID, so that piping in a whole listing stays linear
	if len(id) < indexed {
		return r.Catalog.Sessions
	}
	if r.byAffix == nil {
		r.byAffix = make(map[string][]*session.Session, 2*len(r.Catalog.Sessions))
		for _, s := range r.Catalog.Sessions {
			if id := session.Fold(s.ID); len(id) >= indexed {
				start, end := "^"+id[:indexed], id[len(id)-indexed:]
				r.byAffix[start], r.byAffix[end] = append(r.byAffix[start], s), append(r.byAffix[end], s)
			}
		}
	}
	id = session.Fold(id)
	starting, ending := r.byAffix["^"+id[:indexed]], r.byAffix[id[len(id)-indexed:]]
	return append(slices.DeleteFunc(slices.Clone(ending), func(s *session.Session) bool {
		return session.Fold(s.ID[:indexed]) == id[:indexed] // those are in starting
	}), starting...)
}

func (r *Resolver) withFile(path string) []*session.Session {
	if r.byFile == nil {
		r.byFile = make(map[string][]*session.Session, len(r.Catalog.Sessions))
		for _, s := range r.Catalog.Sessions {
			for _, file := range append([]string{s.Path}, s.Aliases...) {
				r.byFile[file] = append(r.byFile[file], s)
			}
		}
	}
	return r.byFile[path]
}
