package rows

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"ompkit/internal/adapter/jq"
	"ompkit/internal/session/event"
	"ompkit/internal/store/database"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/jsonl"
)

// record is a row with its events. A damaged one has exactly one, which says so.
type record struct {
	database.Record
	events []event.Event
}

func (r record) isDamaged() bool { return len(r.events) == 1 && r.events[0].Type == event.Damaged }

// run turns successive records into events. The adapter's program sees them as the lines of a file.
type run struct {
	*stream
	setting jq.Setting
	// offset is where the next record would begin in that file, and seen is the position of the one before.
	offset, seen int64
	// lookBackErr is why the records ahead of the run could not be read, without which an event could be doubled.
	lookBackErr error
}

// startOffset leaves room for the lines ahead of a run.
const startOffset = 1 << 40

// newRun returns a run that begins at a position.
func (st *stream) newRun(ctx context.Context, from int64) *run {
	r := &run{stream: st, offset: startOffset, seen: database.First}
	s := st.session
	r.setting = jq.Setting{
		Session:  jq.Session{ID: s.ID, Parent: s.Parent, Created: s.Created, Cwd: s.Cwd},
		Counting: st.options.Counting,
		First:    sync.OnceValue(func() jq.Record { return r.first(ctx) }),
	}
	if from != database.First {
		r.setting.Recent = jsonl.RecentFrom(sync.OnceValue(func() jsonl.Record { return r.linesBefore(ctx, from) }))
	}
	return r
}

func (r *run) first(ctx context.Context) jq.Record {
	records, err := r.log.Records(ctx, database.Page{From: database.First})
	if len(records) == 0 {
		r.lookBackErr = cmp.Or(r.lookBackErr, err)
		return jq.Record{}
	}
	first, _ := jq.Decode(jsonl.Record{Bytes: records[0].JSON}) // The reading itself reports damage.
	return first
}

func (r *run) linesBefore(ctx context.Context, position int64) jsonl.Record {
	records, _, err := r.lastRecords(ctx, position-1, jsonl.Reach)
	r.lookBackErr = cmp.Or(r.lookBackErr, err)
	lines := asLines(records)
	return jsonl.Record{Offset: startOffset - int64(len(lines)), Bytes: lines}
}

func asLines(records []database.Record) (lines []byte) {
	for _, next := range records {
		lines = append(lines, next.JSON...)
		lines = append(lines, '\n')
	}
	return lines
}

// withoutSeen returns a page without the record that the run has already had from the page before.
func (r *run) withoutSeen(page []database.Record) []database.Record {
	return slices.DeleteFunc(page, func(next database.Record) bool { return next.Position <= r.seen })
}

// classify returns the next records with their events. With an error, it returns those ahead of its cause.
func (r *run) classify(ctx context.Context, page []database.Record) ([]record, error) {
	r.setting.Recent = r.setting.Recent.With(jsonl.Record{Offset: r.offset, Bytes: asLines(page)})
	decoded := make([]jq.Record, len(page))
	damage := make([]error, len(page))
	isWanted := make([]bool, len(page))
	for i, next := range page {
		isWanted[i] = r.options.Wanted == nil || len(next.JSON) == 0 || r.options.Wanted(next.JSON)
		if isWanted[i] {
			decoded[i], damage[i] = r.program.Decode(jsonl.Record{Offset: r.offset, Bytes: next.JSON})
		}
		r.offset += int64(len(next.JSON)) + 1
		r.seen = next.Position
	}
	events, err := r.program.Events(ctx, r.setting, decoded)
	if r.lookBackErr != nil {
		return nil, r.lookBackErr
	}
	records := make([]record, len(events))
	for i := range records {
		records[i].Record = page[i]
		switch {
		case damage[i] != nil:
			text := fmt.Sprintf("the record at position %d %v", page[i].Position, damage[i])
			records[i].events = []event.Event{{Kind: event.Error, Type: event.Damaged, Text: text}}
		case isWanted[i]:
			records[i].events = events[i]
		}
	}
	if err != nil {
		position := page[len(events)].Position
		return records, exit.From(err).Hint("on the record at position %d of %s", position, r.session.Path)
	}
	return records, nil
}
