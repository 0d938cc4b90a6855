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

// explainMiss says why no candidate matched. The sessions in elsewhere are the
// trusted ones that would have matched, but for a selector or the rows on stdin.
func (r *Resolver) explainMiss(ref Reference, elsewhere []*session.Session) error {
	selector := r.Catalog.Set.Selector
	// For the shim, a profile that OMP has yet to create is no mistake.
	if err := r.Catalog.Set.Check(); err != nil && (len(elsewhere) == 0 || selector.Accounts == nil) {
		return err
	}
	switch {
	case len(elsewhere) > 0:
		return r.explainLeftOut(ref, elsewhere)
	case ref.Path == "" && len(ref.ID) < minAbbreviation:
		return exit.Errorf(exit.Usage, "%s is too short for a reference", ref).
			Hint("give at least %d characters of the ID", minAbbreviation)
	case ref.Path == "" && r.namesUntrusted(ref):
		return roots.Refusal(ref.String())
	}
	return r.explainUnknown(ref)
}

// explainLeftOut says what kept the sessions that match ref from being candidates.
func (r *Resolver) explainLeftOut(ref Reference, leftOut []*session.Session) error {
	if r.piped != nil && slices.ContainsFunc(leftOut, r.Catalog.Wants) {
		return exit.Errorf(exit.Failure, "%s is not among the rows on stdin", ref).
			Hint("--scan ignores stdin and searches every root")
	}
	selector := r.Catalog.Set.Selector
	if selector.Agent != "" && leftOut[0].Agent != selector.Agent {
		failure := exit.Errorf(exit.Failure, "%s is a session of %s, not of %s", ref, leftOut[0].Agent, selector.Agent)
		return leftOutError{r.withSessions(failure, leftOut)}
	}
	failure := exit.Errorf(exit.Failure, "%s is not in the root selected by %s", ref, selector)
	return leftOutError{r.withSessions(failure, leftOut)}
}

// explainUnknown says that no session matches ref, and where the one that is meant may be.
func (r *Resolver) explainUnknown(ref Reference) error {
	failure := exit.Errorf(exit.Failure, "no session matches %s", ref)
	for _, skip := range r.Skipped(ref) {
		failure = failure.Hint("skipped %s: %s", skip.Path, skip.Reason)
	}
	for _, skip := range r.Unreadable(ref) {
		if skip.HidesAny() {
			failure = failure.Hint("it may be in %s, which cannot be read: %s", skip.Path, skip.Reason)
		}
	}
	switch {
	case len(failure.Hints) > 0:
		return failure
	case ref.Row:
		return failure.Hint("a piped row counts only if a trusted root still has that ID at that path").
			Hint("if it came from --session-dir, give that here too")
	case ref.Path != "" && files.Exists(r.canonical(ref.Path)) && r.isBelowRoot(r.canonical(ref.Path)):
		return failure.Hint("the file is in a trusted root, but is neither a session nor the sub-agent of one")
	case ref.Path != "" && files.Exists(r.canonical(ref.Path)):
		return failure.Hint("the file is in no trusted root; add its directory with --session-dir or [[roots]]")
	}
	return failure.Hint("omp-sessions lists the sessions, and omp-sessions --roots where it looks")
}

func (r *Resolver) isBelowRoot(path string) bool {
	return slices.ContainsFunc(r.Catalog.Set.Roots, func(root *roots.Root) bool {
		return root.Home != "" && root.Excluded == "" && files.Within(root.Dir, path)
	})
}

// Skipped returns the files that gave no session, and that ref names by their path or the ID in their name.
func (r *Resolver) Skipped(ref Reference) (skipped []store.Skip) {
	path := r.canonical(ref.Path)
	entry := r.Env.Abs(ref.Path)
	for _, skip := range r.Catalog.Skipped {
		namedByPath := ref.Path != "" && (skip.Path == path || skip.Path == entry)
		if namedByPath || r.fileNameMatches(skip.Path, ref) {
			skipped = append(skipped, skip)
		}
	}
	return skipped
}

// fileNameMatches reports whether a file's name, as any agent that ref allows would read it, matches ref.
func (r *Resolver) fileNameMatches(path string, ref Reference) bool {
	if ref.Path != "" || !adapter.IsJSONL(path) || !strings.Contains(session.Fold(path), session.Fold(ref.ID)) {
		return false
	}
	selected := r.Catalog.Set.Selector.Agent
	for _, agent := range r.Agents {
		name := agent.Name()
		allowed := (ref.Agent == "" || ref.Agent == name) && (selected == "" || selected == name)
		if allowed && abbreviates(session.Fold(ref.ID), session.Fold(agent.Adapter().Files.ProposedID(path))) {
			return true
		}
	}
	return false
}

// withSessions adds each session to an error, with a command that selects it.
func (r *Resolver) withSessions(failure *exit.Error, sessions []*session.Session) error {
	const maxTitle = 60
	slices.SortFunc(sessions, func(a, b *session.Session) int { return a.Key().Compare(b.Key()) })
	for _, s := range sessions {
		title := printable.Clip(s.TitleLabel(), maxTitle)
		failure = failure.Hint("%s  %s  %s  in %s", s.AgentLabel(), s.ID, title, s.Root().Dir)
		failure = failure.Hint("    %s", r.Suggest(s, r.Naming(s)))
	}
	return failure
}

// Suggesting returns the Suggest of a command that takes the arguments which name a session, and no others.
func Suggesting(command string) func(*session.Session, []string) string {
	return func(_ *session.Session, naming []string) string { return command + " " + printable.Shell(naming...) }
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
