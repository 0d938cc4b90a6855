package resolve

import (
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/catalog"
	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/render"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// explainMiss says why no candidate matched. Elsewhere are the trusted
// sessions that would have, but for a selector or the rows on stdin.
func (r *Resolver) explainMiss(ref Reference, elsewhere []*session.Session) error {
	switch {
	case len(elsewhere) > 0 && r.piped != nil && slices.ContainsFunc(elsewhere, func(s *session.Session) bool { return s.Selected }):
		return exit.Errorf(exit.Failure, "%s is not among the rows on stdin", ref).Hint("--scan ignores stdin and searches every root")
	case len(elsewhere) > 0:
		return r.list(exit.Errorf(exit.Failure, "%s is not in the selected root, but elsewhere", ref), elsewhere)
	case ref.Path == "" && len(ref.ID) < minAbbreviation:
		return exit.Errorf(exit.Usage, "%s is too short for a reference", ref).Hint("give at least %d characters of the ID", minAbbreviation)
	case ref.Path == "" && r.namesUntrusted(ref):
		return untrusted(ref)
	}
	if err := r.Catalog.Set.Check(); err != nil {
		return err
	}

	path := r.canonical(ref.Path)
	failure := exit.Errorf(exit.Failure, "no session matches %s", ref)
	for _, skip := range r.Catalog.Skipped {
		if path != "" && files.Canonical(skip.Path) == path || ref.Path == "" && r.fileNames(skip.Path, ref) {
			failure = failure.Hint("skipped %s: %s", skip.Path, skip.Reason)
		}
	}
	switch {
	case len(failure.Hints) > 0:
		return failure
	case ref.Row:
		return failure.Hint("a piped row counts only if a trusted root still has that ID at that path")
	case path != "" && files.Exists(path):
		return failure.Hint("the file is in no trusted root; add its directory with --session-dir or [[roots]]")
	}
	return failure.Hint("omp-sessions lists the sessions, and omp-sessions --roots where it looks")
}

// Unreadable returns the skipped files whose names match ref. The user may have meant one of them.
func (r *Resolver) Unreadable(ref Reference) (skipped []catalog.Skip) {
	for _, fault := range r.Catalog.Faults() {
		if ref.Path == "" && r.fileNames(fault.Path, ref) {
			skipped = append(skipped, fault)
		}
	}
	return skipped
}

// fileNames reports whether a file's name, as any agent that ref allows would read it, matches ref.
func (r *Resolver) fileNames(path string, ref Reference) bool {
	if !strings.HasSuffix(strings.TrimSuffix(path, adapter.Compression(path)), ".jsonl") {
		return false
	}
	for name, agent := range r.Agents {
		allowed := (ref.Provider == "" || ref.Provider == name) && (r.Catalog.Set.Selector.Provider == "" || r.Catalog.Set.Selector.Provider == name)
		if allowed && abbreviates(session.Fold(ref.ID), session.Fold(agent.Adapter().Files.ProposedID(path))) {
			return true
		}
	}
	return false
}

func untrusted(ref Reference) error {
	return exit.Errorf(exit.Untrusted, "%s is %s", ref, roots.NotResumable).
		Hint("open it only inside the sandbox that made it")
}

// list adds each session to an error, with a command that selects it.
func (r *Resolver) list(failure *exit.Error, sessions []*session.Session) error {
	const maxTitle = 60
	slices.SortFunc(sessions, session.CompareIdentity)
	for _, s := range sessions {
		failure = failure.Hint("%s  %s  %s  in %s", render.Agent(s), s.ID, render.Clip(render.Title(s).Text, maxTitle), s.Root().Dir)
		failure = failure.Hint("    %s", r.Suggest(s, r.Naming(s)))
	}
	return failure
}

// Naming returns arguments that name exactly this session to omp-resolve or code --resume.
func (r *Resolver) Naming(s *session.Session) []string {
	naming := []string{s.Provider + ":" + s.ID}
	if slices.ContainsFunc(r.withAffix(s.ID), func(other *session.Session) bool {
		return other != s && other.Provider == s.Provider && strings.EqualFold(other.ID, s.ID)
	}) {
		naming[0] = s.Path
	}
	if !slices.ContainsFunc(s.Roots, func(root *roots.Root) bool { return root.Origin != roots.FromFlag }) {
		naming = append(naming, "--session-dir", s.Root().Dir)
	}
	return naming
}
