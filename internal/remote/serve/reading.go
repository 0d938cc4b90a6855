package serve

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"ompkit/internal/catalog"
	"ompkit/internal/conversation"
	"ompkit/internal/conversation/family"
	"ompkit/internal/conversation/search"
	"ompkit/internal/conversation/survey"
	"ompkit/internal/machine/local"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/remote/link"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
)

func (s *server) read(ctx context.Context, asked *protocol.Reading, send link.Send) error {
	after, err := parseCursor(asked.After)
	if err != nil {
		return err
	}
	options := conversation.Options{
		After: after, Last: asked.Last, FirstBytes: asked.FirstBytes, LastBytes: asked.LastBytes,
		SkipDamaged: asked.SkipDamaged, Follow: asked.Follow, AwaitNewline: asked.AwaitNewline,
		Counting: asked.Counting, Poll: time.Duration(asked.PollNanos), NoNotify: asked.NoNotify,
	}
	var stream conversation.Stream
	var subagents *catalog.Subagents
	err = s.withRecent(func(m *local.Machine) error {
		found, err := toRead(m, asked)
		if err != nil {
			return err
		}
		reader := reading.NewReader(m)
		subagents = m.Catalog().Subagents
		if asked.Family != nil {
			reader = family.Reader{Reader: reader, Subagents: subagents, Progress: asked.Family}
		}
		stream, err = reader.Open(found, options)
		return err
	})
	if err != nil {
		return err
	}
	defer stream.Close()
	for batch, err := range stream.Events(ctx) {
		if err := cmp.Or(err, sendBatch(batch, asked.Family, send)); err != nil {
			return err
		}
	}
	if asked.Family != nil {
		return sendSkips(subagents.Faults(), send)
	}
	return nil
}

// toRead finds a session by its row. With a cursor, which fits no other session, the file may have moved meanwhile.
func toRead(m *local.Machine, asked *protocol.Reading) (*session.Session, error) {
	found, err := chosen(m, asked.Session)
	hasCursor := asked.After != "" || asked.Family != nil && asked.Family.Head != ""
	if err == nil || !hasCursor || exit.From(err).Status != exit.Failure {
		return found, err
	}
	moved := asked.Session
	moved.Path = ""
	found, err = chosen(m, moved)
	if err != nil {
		return nil, exit.Errorf(exit.Changed, "%s", exit.From(err).Message)
	}
	return found, nil
}

func sendBatch(batch conversation.Batch, progress *family.Progress, send link.Send) error {
	for i := range batch.Events {
		if err := send(protocol.Answer{Event: &batch.Events[i]}); err != nil {
			return err
		}
	}
	return send(protocol.Answer{Mark: &protocol.Mark{Cursor: batch.Cursor, Family: progress, CaughtUp: batch.CaughtUp}})
}

func (s *server) survey(ctx context.Context, asked *protocol.Survey, send link.Send) error {
	var run survey.Run
	var sessions []*session.Session
	var subagents *catalog.Subagents
	err := s.withRecent(func(m *local.Machine) (err error) {
		sessions, err = s.sessionsOf(m, asked.Handles)
		if err != nil {
			return err
		}
		task := asked.Task
		if asked.InCheckouts != "" {
			task.Touched = slices.Concat(task.Touched, s.inCheckouts(m, asked.InCheckouts))
		}
		subagents = m.Catalog().Subagents
		run, err = reading.NewSurvey(m, task)
		return err
	})
	if err != nil {
		return err
	}
	for found := range run(ctx, sessions) {
		if found == (survey.Finding{At: found.At}) && ctx.Err() == nil {
			continue
		}
		answer := protocol.Answer{Finding: &found, Fault: protocol.FaultOf(found.Err), Mark: &protocol.Mark{}}
		if err := send(answer); err != nil {
			return err
		}
	}
	if asked.Task.Subagents {
		return sendSkips(subagents.Faults(), send)
	}
	return nil
}

// sessionsOf returns the sessions that some handles stand for. The handles may be from an earlier connection.
func (s *server) sessionsOf(m *local.Machine, handles []uint64) ([]*session.Session, error) {
	for _, row := range s.listed {
		s.sent[protocol.HandleOf(row.Session)] = row.Session
	}
	s.listed = nil
	isUnknown := func(handle uint64) bool { return s.sent[handle] == nil }
	if slices.ContainsFunc(handles, isUnknown) {
		for _, listed := range m.Catalog().Sessions {
			s.sent[protocol.HandleOf(listed)] = listed
		}
	}
	if slices.ContainsFunc(handles, isUnknown) {
		return nil, exit.Errorf(exit.Changed, "a session was moved or removed after it was listed")
	}
	sessions := make([]*session.Session, len(handles))
	for i, handle := range handles {
		sessions[i] = s.sent[handle]
	}
	return sessions, nil
}

// inCheckouts returns a relative path within each checkout of the user's repository that has a session.
func (s *server) inCheckouts(m *local.Machine, relative string) (paths []string) {
	rows, _ := m.Rank(m.Catalog().Sessions, m.Env.Dir)
	for _, row := range rows {
		if row.Place.Worktree != "" && s.isUsersRepository(m, row.Place) {
			paths = append(paths, filepath.Join(row.Place.Worktree, relative))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (s *server) lines(ctx context.Context, asked *protocol.Lines, send link.Send) error {
	words := search.NewWords(asked.Words)
	if words == nil {
		return nil
	}
	var found *session.Session
	var searcher search.WordSearch
	err := s.withRecent(func(m *local.Machine) (err error) {
		searcher = search.NewWordSearch(reading.NewReader(m), m.Agents.Adapters(), words)
		found, err = chosen(m, asked.Session)
		return err
	})
	if err != nil {
		return err
	}
	for _, said := range searcher.Lines(ctx, found, asked.Count) {
		// A screen shows only what is around the match, and the text may be that of a whole file.
		const around = 2000
		match := said.Match
		start := max(match.Start-around, 0)
		match.Text = match.Text[start:min(match.End+around, len(match.Text))]
		match.Start -= start
		match.End -= start
		whole := &said.Event
		e := &event.Event{Agent: whole.Agent, Kind: whole.Kind, Type: whole.Type, Time: whole.Time, Tool: whole.Tool}
		if err := send(protocol.Answer{Event: e, Match: match}); err != nil {
			return err
		}
	}
	return nil
}
