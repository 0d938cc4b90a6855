package remote

import (
	"context"
	"iter"
	"path/filepath"
	"slices"

	"ompkit/internal/conversation/search"
	"ompkit/internal/conversation/survey"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
)

// Survey returns a Run that does a task on each session's own machine.
// The function here returns this machine's Run, and is called only if this machine has any of the sessions.
func (g *Group) Survey(task survey.Task, here func() (survey.Run, error)) survey.Run {
	return func(ctx context.Context, sessions []*session.Session) iter.Seq[survey.Finding] {
		indexes := map[string][]int{}
		for i, s := range sessions {
			indexes[s.Machine()] = append(indexes[s.Machine()], i)
		}
		var parts []iter.Seq[survey.Finding]
		for name, own := range indexes {
			if name != "" {
				parts = append(parts, partOf(ctx, g.Peer(name).surveyor(task), sessions, own))
				continue
			}
			run, err := here()
			if err != nil {
				return slices.Values([]survey.Finding{{Err: err}})
			}
			parts = append(parts, partOf(ctx, run, sessions, own))
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return inOrder(parts)
	}
}

// partOf runs a survey on the sessions at some indexes, and gives each finding the index that it has among them all.
func partOf(ctx context.Context, run survey.Run, all []*session.Session, indexes []int) iter.Seq[survey.Finding] {
	sessions := make([]*session.Session, len(indexes))
	for i, index := range indexes {
		sessions[i] = all[index]
	}
	return func(yield func(survey.Finding) bool) {
		for found := range run(ctx, sessions) {
			found.At = indexes[found.At]
			if !yield(found) {
				return
			}
		}
	}
}

// inOrder runs some surveys at once, and yields their findings in the order of the sessions.
func inOrder(parts []iter.Seq[survey.Finding]) iter.Seq[survey.Finding] {
	return func(yield func(survey.Finding) bool) {
		done := make(chan struct{})
		defer close(done)
		var queues []*queue
		for _, part := range parts {
			queues = append(queues, startQueue(part, done))
		}
		queues = slices.DeleteFunc(queues, func(q *queue) bool { return !q.advance() })
		for len(queues) > 0 {
			first := slices.MinFunc(queues, func(a, b *queue) int { return a.head.At - b.head.At })
			if !yield(first.head) {
				return
			}
			queues = slices.DeleteFunc(queues, func(q *queue) bool { return q == first && !q.advance() })
		}
	}
}

// queue has the findings of one survey that runs ahead.
type queue struct {
	head survey.Finding
	rest chan survey.Finding
}

func startQueue(part iter.Seq[survey.Finding], done <-chan struct{}) *queue {
	const ahead = 256
	q := &queue{rest: make(chan survey.Finding, ahead)}
	go func() {
		defer close(q.rest)
		for found := range part {
			select {
			case q.rest <- found:
			case <-done:
				return
			}
		}
	}()
	return q
}

// advance waits for the next finding, and reports whether there is one.
func (q *queue) advance() (hasMore bool) {
	q.head, hasMore = <-q.rest
	return hasMore
}

func (p *Peer) surveyor(task survey.Task) survey.Run {
	forAnySessions := p.group.forAnotherMachine(task)
	return func(ctx context.Context, sessions []*session.Session) iter.Seq[survey.Finding] {
		return func(yield func(survey.Finding) bool) {
			asked := forAnySessions
			for _, s := range sessions {
				asked.Handles = append(asked.Handles, protocol.HandleOf(s))
			}
			at := 0
			isWanted := true
			question := protocol.Question{Survey: &asked}
			err := p.ask(ctx, question, func(answer *protocol.Answer) bool {
				p.noteSkip(answer)
				found := answer.Finding
				if found != nil && found.At >= at && found.At < len(sessions) {
					at = found.At
					isWanted = yield(p.own(*found, answer.Fault))
				}
				return isWanted
			})
			if err != nil && isWanted {
				yield(survey.Finding{At: at, Err: err})
			}
		}
	}
}

// own marks a finding as the peer's.
func (p *Peer) own(found survey.Finding, fault *protocol.Fault) survey.Finding {
	found.Err = fault.Of(p.Name)
	if found.Event != nil {
		found.Event.Machine = p.Name
	}
	if found.Stats != nil {
		found.Stats.Machine = p.Name
	}
	return found
}

// forAnotherMachine names a touched file in each way that it may have there:
// by the same path, from the home directory, and from the top of its checkout.
func (g *Group) forAnotherMachine(task survey.Task) protocol.Survey {
	asked := protocol.Survey{Task: task}
	if task.Touched == nil {
		return asked
	}
	env := g.Here.Env
	path := env.Canonical(task.Touched[0])
	asked.Task.Touched = []string{env.Abs(task.Touched[0]), printable.Tilde(path, files.Canonical(env.Home))}
	top := g.Here.Place(env.Dir).Worktree
	if top != "" && files.Within(top, path) {
		asked.InCheckouts, _ = filepath.Rel(top, path)
	}
	return asked
}

// SearchWords returns the search for some words among the machine's sessions.
func (p *Peer) SearchWords(words string) search.WordSearcher { return wordSearch{p, words} }

type wordSearch struct {
	peer  *Peer
	words string
}

// Verdicts ends early if the machine fails to answer.
func (w wordSearch) Verdicts(ctx context.Context, sessions []*session.Session) iter.Seq2[*session.Session, bool] {
	return func(yield func(*session.Session, bool) bool) {
		next := 0
		missUpTo := func(end int) bool {
			for ; next < end; next++ {
				if ctx.Err() != nil || !yield(sessions[next], false) {
					return false
				}
			}
			return true
		}
		for found := range w.peer.surveyor(survey.Task{Words: w.words})(ctx, sessions) {
			if found.Err != nil {
				return
			}
			if !found.IsHit || found.At < next {
				continue
			}
			if !missUpTo(found.At) || !yield(sessions[next], true) {
				return
			}
			next++
		}
		missUpTo(len(sessions))
	}
}

func (w wordSearch) Lines(ctx context.Context, of *session.Session, count int) (lines []search.Said) {
	question := protocol.Question{Lines: &protocol.Lines{Session: resolve.RowOf(of), Words: w.words, Count: count}}
	// The screen names a machine that fails.
	_ = w.peer.ask(ctx, question, func(answer *protocol.Answer) bool {
		if answer.Event != nil {
			lines = append(lines, search.Said{Event: *answer.Event, Match: answer.Match})
		}
		return len(lines) < count+len(w.words) // Each word may bring one more line.
	})
	return lines
}
