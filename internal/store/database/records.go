package database

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"math"

	"ompkit/internal/store"
	"ompkit/internal/sys/jsonl"
	"ompkit/internal/sys/sqlite"
)

// Record is one row of the adapter's query for a session's records.
type Record struct {
	// Position is the same for as long as the record is there, and a later record has a greater one.
	Position int64
	// Key tells the record from another one at its position, as in a database that was put back from a backup.
	Key string
	// JSON is empty if the record is longer than jsonl.MaxRecord.
	JSON []byte
}

// Page says which of a session's records to return.
type Page struct {
	// From is the position at which to begin. A page that goes Backward has the records up to that, last first.
	From     int64
	Backward bool
	// Bytes ends the page once it has that many. It has two records if there are that many.
	Bytes int
}

// First and Last are the positions ahead of and behind all others.
const (
	First = math.MinInt64
	Last  = math.MaxInt64
)

// Log is one reading of a unit's records. It is safe for concurrent use.
type Log struct {
	store *Store
	unit  store.Unit
	// split is the result of the adapter's query of that name, if it has one.
	split sql.NullString
}

// OpenLog begins a reading. There is nothing to close, since the database is open only during a query.
func (s *Store) OpenLog(ctx context.Context, unit store.Unit) (*Log, error) {
	if s.Spec.Database.Split == "" {
		return &Log{store: s, unit: unit}, nil
	}
	return sqlite.Read(ctx, s.At(unit.Container), func(c sqlite.Connection) (*Log, error) {
		rows, err := c.Query("SELECT * FROM "+subquery(s.Spec.Database.Split), sql.Named("id", idOf(unit)))
		if err != nil {
			return nil, err
		}
		defer rows.Close()
		log := &Log{store: s, unit: unit}
		if rows.Next() && rows.Scan(&log.split) != nil {
			return nil, errors.New("the query split gives more than one column")
		}
		return log, rows.Err()
	})
}

// Records returns one page. The database is not locked between two pages.
func (l *Log) Records(ctx context.Context, page Page) ([]Record, error) {
	const usualRecord = 256 // A page is given room for so many bytes to a record.
	order := "position >= :from ORDER BY position"
	direction := 1
	if page.Backward {
		order = "position <= :from ORDER BY position DESC"
		direction = -1
	}
	limit := page.Bytes/usualRecord + 2
	query := fmt.Sprintf("SELECT position, key, record FROM %s WHERE %s LIMIT %d",
		subquery(l.store.Spec.Database.Records), order, limit)
	return sqlite.Read(ctx, l.store.At(l.unit.Container), func(c sqlite.Connection) (records []Record, err error) {
		rows, err := c.Query(query, sql.Named("id", idOf(l.unit)), sql.Named("split", l.split),
			sql.Named("from", page.From), sql.Named("direction", direction), sql.Named("limit", limit))
		if err != nil {
			return nil, err
		}
		defer rows.Close()
		for size := 0; (size < page.Bytes || len(records) < 2) && rows.Next(); {
			var next Record
			if rows.Scan(&next.Position, &next.Key, &next.JSON) != nil {
				return nil, errors.New("a record has no key, or its position is not a whole number")
			}
			size += len(next.JSON)
			if len(next.JSON) > jsonl.MaxRecord {
				next.JSON = nil
			}
			// In JSON, a newline is only ever white space.
			next.JSON = bytes.TrimSpace(bytes.ReplaceAll(next.JSON, []byte("\n"), []byte(" ")))
			records = append(records, next)
		}
		return records, rows.Err()
	})
}

// Backward yields the records from a position back, or ends with an error.
func (l *Log) Backward(ctx context.Context, from int64) iter.Seq2[Record, error] {
	const firstPage, maxPage = 16 << 10, 1 << 20
	return func(yield func(Record, error) bool) {
		page := Page{From: from, Backward: true, Bytes: firstPage}
		for {
			records, err := l.Records(ctx, page)
			if err != nil {
				yield(Record{}, err)
			}
			if err != nil || len(records) == 0 {
				return
			}
			for _, record := range records {
				if !yield(record, nil) {
					return
				}
			}
			page.From = records[len(records)-1].Position - 1
			page.Bytes = min(4*page.Bytes, maxPage)
		}
	}
}

// Turn reads a unit's records back from the last one.
func (s *Store) Turn(unit store.Unit) (turn store.Turn, err error) {
	if s.Spec.State.Records == nil {
		return turn, nil
	}
	log := &Log{store: s, unit: unit} // A board asks at each change, which is too often for the split.
	fromEnd := func(yield func(jsonl.Record) bool) {
		for record, failure := range log.Backward(context.Background(), Last) {
			if err = failure; err != nil || !yield(jsonl.Record{Bytes: record.JSON}) {
				return
			}
		}
	}
	turn = store.LastTurn(&s.Spec.State, fromEnd, func(record jsonl.Record) bool { return jsonl.Valid(record.Bytes) })
	return turn, err
}
