package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/jsonl"
	"ompkit/internal/sys/sqlite"
)

// columns are all that a listing takes from the adapter's query, which must give each of them.
const columns = "id, cwd, title, created, updated, parent, archived, headless, branch"

// errWrongType stands in for the driver's message, which would quote the value.
var errWrongType = errors.New("the database has a schema that its adapter does not know (a column of another type)")

// list returns the session with an ID, or all if that is "".
func (s *Store) list(file, id string) (store.Found, error) {
	if id == "" {
		return s.listWhere(file, "true")
	}
	return s.listWhere(file, "id = :id", sql.Named("id", id))
}

// listWhere returns the sessions whose columns meet a condition.
func (s *Store) listWhere(file, condition string, args ...any) (store.Found, error) {
	// The stamp is taken first, so that a write during the query shows next time.
	stamp, err := s.Stamp(store.Unit{Container: file})
	if err != nil {
		return store.Found{}, err
	}
	query := fmt.Sprintf("SELECT %s FROM %s WHERE %s", columns, subquery(s.Spec.Database.Sessions), condition)
	return sqlite.Read(context.Background(), s.At(file), func(c sqlite.Connection) (found store.Found, err error) {
		rows, err := c.Query(query, args...)
		if err != nil {
			return found, err
		}
		defer rows.Close()
		var next row
		for rows.Next() {
			if err := rows.Scan(next.fields()...); err != nil {
				return found, errWrongType
			}
			next.addTo(&found, file, stamp, s.Spec.Database)
		}
		if rows.Err() != nil || args != nil {
			return found, rows.Err()
		}
		return found, cmp.Or(s.checkTitleQuery(c), s.noteUnreadable(c, &found, file))
	})
}

// subquery encloses one of the adapter's queries, which may end in a comment or a semicolon.
func subquery(query string) string { return "(" + strings.TrimRight(query, "; \t\r\n") + "\n)" }

// row has the columns.
type row struct {
	id, cwd, title, parent, branch sql.NullString
	created, updated               sql.NullInt64
	archived, headless             sql.NullBool
}

func (r *row) fields() []any {
	return []any{&r.id, &r.cwd, &r.title, &r.created, &r.updated, &r.parent, &r.archived, &r.headless, &r.branch}
}

func (r *row) addTo(found *store.Found, file string, stamp store.Stamp, spec *adapter.Database) {
	if !session.ValidID(r.id.String) || strings.Trim(r.id.String, ".") == "" {
		malformed := store.Skip{Path: file, Reason: "the ID of one of its sessions is malformed", Kind: store.Damaged}
		found.Skipped = append(found.Skipped, malformed)
		return
	}
	unit := store.Inside(file, r.id.String)
	unit.Archived = r.archived.Bool
	unit.Listed = &store.Listed{SubagentMetadata: r.metadata(), Stamp: stamp}
	unit.Listed.OpensArchived = spec.OpensArchived
	if r.parent.String == "" {
		found.Units = append(found.Units, unit)
	} else {
		found.Subagents = append(found.Subagents, unit)
	}
}

func (r *row) metadata() (found store.SubagentMetadata) {
	found.ID = r.id.String
	found.Title = r.title.String
	found.Cwd = r.cwd.String
	found.Branch = r.branch.String
	found.Parent = r.parent.String
	found.Link = found.ID
	found.Created = millisOf(r.created)
	found.Updated = millisOf(r.updated)
	if r.headless.Valid {
		found.Headless = session.AnswerOf(r.headless.Bool)
	}
	found.DropMalformed()
	return found
}

func millisOf(column sql.NullInt64) int64 {
	if jsonl.Millis(column.Int64).IsZero() {
		return 0
	}
	return column.Int64
}

// noteUnreadable adds a fault if the database has conversation where the adapter does not look.
func (s *Store) noteUnreadable(c sqlite.Connection, found *store.Found, file string) error {
	if s.Spec.Database.Unreadable == "" {
		return nil
	}
	rows, err := c.Query("SELECT 1 FROM " + subquery(s.Spec.Database.Unreadable))
	if err != nil && strings.Contains(err.Error(), "no such table") { // The database is older than that form.
		return nil
	}
	if err != nil {
		return err
	}
	defer rows.Close()
	if rows.Next() {
		const reason = "some of its conversations are in a newer form, which its adapter does not read"
		found.Skipped = append(found.Skipped, store.Skip{Path: file, Reason: reason, Kind: store.Damaged})
	}
	return rows.Err()
}
