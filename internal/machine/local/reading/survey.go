package reading

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"ompkit/internal/catalog"
	"ompkit/internal/conversation"
	"ompkit/internal/conversation/search"
	"ompkit/internal/conversation/stats"
	"ompkit/internal/conversation/survey"
	"ompkit/internal/machine/local"
	"ompkit/internal/session"
)

// NewSurvey returns what does a task on a machine's sessions. That may run in the background.
func NewSurvey(m *local.Machine, task survey.Task) (survey.Run, error) {
	s := surveyor{task: task, reader: NewReader(m), finder: m.Catalog().Subagents}
	adapters := m.Agents.Adapters()
	switch words := search.NewWords(task.Words); {
	case task.Stats:
		return s.count, nil
	case words != nil:
		s.words = search.NewWordSearch(s.reader, adapters, words)
		return s.findWords, nil
	case task.Touched != nil:
		s.search = search.New(s.reader, adapters, pathQuery(m, task.Touched))
	default:
		pattern, err := search.Compile(task.Grep, task.IgnoreCase)
		if err != nil {
			return nil, err
		}
		s.search = search.New(s.reader, adapters, pattern)
	}
	s.search.Subagents = s.subagentsOf
	if task.OnlyHits {
		return s.findHits, nil
	}
	return s.find, nil
}

// pathQuery returns the query for the edits to some paths, as the user has given them.
func pathQuery(m *local.Machine, paths []string) search.Path {
	resolved := map[string]string{}
	ranked, _ := m.Rank(m.Catalog().Sessions, m.Env.Dir)
	for _, row := range ranked {
		resolved[row.Cwd] = row.Dir()
	}
	query := search.Path{Home: m.Env.Home, Resolved: func(dir string) string { return cmp.Or(resolved[dir], dir) }}
	for _, path := range paths {
		query.Forms = append(query.Forms, m.Env.Abs(path), m.Env.Canonical(path))
	}
	return query
}

type surveyor struct {
	task   survey.Task
	reader conversation.Reader
	finder *catalog.Subagents
	search *search.Search
	words  search.WordSearch
}

// subagentsOf returns the sub-agents that count as part of a session.
func (s surveyor) subagentsOf(head *session.Session) []*session.Session {
	if !s.task.Subagents {
		return nil
	}
	return s.finder.Of(head)
}

// covered returns the paths of the sub-agents among some sessions that count as part of another of them.
// Those are passed over, so that none is read twice.
func (s surveyor) covered(sessions []*session.Session) map[string]bool {
	if !slices.ContainsFunc(sessions, func(of *session.Session) bool { return of.Parent != "" }) {
		return nil
	}
	covered := map[string]bool{}
	for _, head := range sessions {
		for _, subagent := range s.subagentsOf(head) {
			covered[subagent.Path] = true
		}
	}
	return covered
}

func (s surveyor) count(ctx context.Context, sessions []*session.Session) iter.Seq[survey.Finding] {
	return func(yield func(survey.Finding) bool) {
		covered := s.covered(sessions)
		for i, of := range sessions {
			if covered[of.Path] {
				continue
			}
			counted, err := stats.Count(ctx, s.reader, of, s.subagentsOf(of), s.task.SkipDamaged)
			found := survey.Finding{At: i, Err: err}
			if err == nil {
				found.Stats = &counted
			}
			if !yield(found) {
				return
			}
		}
	}
}

func (s surveyor) find(ctx context.Context, sessions []*session.Session) iter.Seq[survey.Finding] {
	return func(yield func(survey.Finding) bool) {
		covered := s.covered(sessions)
		for i, candidates := range s.search.Candidates(ctx, sessions) {
			if !yield(survey.Finding{At: i}) {
				return
			}
			if !covered[sessions[i].Path] && !s.findIn(ctx, i, sessions[i], candidates, yield) {
				return
			}
		}
	}
}

// findIn yields what there is to find in one session, and reports whether to go on.
func (s surveyor) findIn(
	ctx context.Context, at int, head *session.Session, candidates []*session.Session, yield func(survey.Finding) bool,
) bool {
	for e, err := range s.search.Events(ctx, head, candidates) {
		found := survey.Finding{At: at, Err: err}
		if err == nil {
			found.Event = new(*e) // The reader uses a batch's memory again.
		}
		if !yield(found) {
			return false
		}
	}
	return true
}

func (s surveyor) findHits(ctx context.Context, sessions []*session.Session) iter.Seq[survey.Finding] {
	return func(yield func(survey.Finding) bool) {
		covered := s.covered(sessions)
		for i, verdict := range s.search.Verdicts(ctx, sessions) {
			if covered[sessions[i].Path] {
				continue
			}
			for _, fault := range verdict.Faults {
				if !yield(survey.Finding{At: i, Err: fault}) {
					return
				}
			}
			if !yield(survey.Finding{At: i, IsHit: verdict.IsHit}) {
				return
			}
		}
	}
}

func (s surveyor) findWords(ctx context.Context, sessions []*session.Session) iter.Seq[survey.Finding] {
	return func(yield func(survey.Finding) bool) {
		at := 0
		for _, isHit := range s.words.Verdicts(ctx, sessions) {
			if !yield(survey.Finding{At: at, IsHit: isHit}) {
				return
			}
			at++
		}
	}
}
