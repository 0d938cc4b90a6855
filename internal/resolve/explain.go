package resolve

import (
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
)

// explainMiss says why no candidate matched. Elsewhere are the trusted
// sessions that would have, but for a selector or the rows on stdin.
func (r *Resolver) explainMiss(ref Reference, elsewhere []*session.Session) error {
	selector := r.Catalog.Set.Selector
	// For the shim, a profile that OMP has yet to create is no mistake.
	if err := r.Catalog.Set.Check(); err != nil && (len(elsewhere) == 0 || selector.Accounts == nil) {
		return err
	}
	switch {
	case len(elsewhere) > 0 && r.piped != nil && slices.ContainsFunc(elsewhere, r.Catalog.Wants):
		return exit.Errorf(exit.Failure, "%s is not among the rows on stdin", ref).Hint("--scan ignores stdin and searches every root")
	case len(elsewhere) > 0 && selector.Agent != "" && elsewhere[0].Agent != selector.Agent:
		return r.list(exit.Errorf(exit.Failure, "%s is a session of %s, not of %s", ref, elsewhere[0].Agent, selector.Agent), elsewhere)
	case len(elsewhere) > 0:
		return r.list(exit.Errorf(exit.Failure, "%s is not in the root selected by %s", ref, selector), elsewhere)
	case ref.Path == "" && len(ref.ID) < minAbbreviation:
		return exit.Errorf(exit.Usage, "%s is too short for a reference", ref).Hint("give at least %d characters of the ID", minAbbreviation)
	case ref.Path == "" && r.namesUntrusted(ref):
		return roots.Refusal(ref.String())
	}

	failure := exit.Errorf(exit.Failure, "no session matches %s", ref)
	for _, skip := range r.Skipped(ref) {
		failure = failure.Hint("skipped %s: %s", skip.Path, skip.Reason)
	}
	for _, skip := range r.Unreadable(ref) {
		if skip.Kind == store.Unlisted {
			failure = failure.Hint("it may be in %s, which cannot be read: %s", skip.Path, skip.Reason)
		}
	}
	switch {
	case len(failure.Hints) > 0:
		return failure
	case ref.Row:
		return failure.Hint("a piped row counts only if a trusted root still has that ID at that path").
			Hint("if it came from --session-dir, give that here too")
	case ref.Path != "" && files.Exists(r.canonical(ref.Path)):
		return failure.Hint("the file is in no trusted root; add its directory with --session-dir or [[roots]]")
	}
	return failure.Hint("omp-sessions lists the sessions, and omp-sessions --roots where it looks")
}

// Skipped returns the files that gave no session, and that ref names by their path or the ID in their name.
func (r *Resolver) Skipped(ref Reference) (skipped []store.Skip) {
	path, entry := r.canonical(ref.Path), r.Env.Abs(ref.Path)
	for _, skip := range r.Catalog.Skipped {
		if ref.Path != "" && (skip.Path == path || skip.Path == entry) || r.fileNames(skip.Path, ref) {
			skipped = append(skipped, skip)
		}
	}
	return skipped
}

// fileNames reports whether a file's name, as any agent that ref allows would read it, matches ref.
func (r *Resolver) fileNames(path string, ref Reference) bool {
	if ref.Path != "" || !adapter.IsJSONL(path) || !strings.Contains(session.Fold(path), session.Fold(ref.ID)) {
		return false
	}
	for _, agent := range r.Agents {
		name := agent.Name()
		allowed := (ref.Agent == "" || ref.Agent == name) && (r.Catalog.Set.Selector.Agent == "" || r.Catalog.Set.Selector.Agent == name)
		if allowed && abbreviates(session.Fold(ref.ID), session.Fold(agent.Adapter().Files.ProposedID(path))) {
			return true
		}
	}
	return false
}

// list adds each session to an error, with a command that selects it.
func (r *Resolver) list(failure *exit.Error, sessions []*session.Session) error {
	const maxTitle = 60
	slices.SortFunc(sessions, func(a, b *session.Session) int { return a.Key().Compare(b.Key()) })
	for _, s := range sessions {
		failure = failure.Hint("%s  %s  %s  in %s", s.AgentLabel(), s.ID, printable.Clip(s.TitleLabel(), maxTitle), s.Root().Dir)
		failure = failure.Hint("    %s", r.Suggest(s, r.Naming(s)))
	}
	return failure
}

// Naming returns arguments that name exactly this session to omp-resolve or code --resume.
func (r *Resolver) Naming(s *session.Session) []string {
	naming := []string{s.Agent + ":" + s.ID}
	if len(r.SameID(s)) > 0 {
		naming[0] = s.Path
	}
	root := s.Root()
	shared := slices.ContainsFunc(s.Roots[1:], func(other *roots.Root) bool { return other.Home != "" })
	switch {
	case root.Origin == roots.FromFlag && !root.Unowned:
		return append(naming, "--session-dir", root.Dir, "--profile", root.Account.Profile)
	case root.Origin == roots.FromFlag && len(s.Roots) == 1:
		return append(naming, "--session-dir", root.Dir)
	case root.Home != "" && shared:
		return append(naming, "--root", root.Dir, "--profile", root.Profile)
	}
	return naming
}
