package database

import (
	"context"
	"database/sql"
	"slices"

	"ompkit/internal/store"
	"ompkit/internal/sys/sqlite"
)

// OwnTitles compares each title with its session's first prompt. A title that cannot be compared yet is not cleared.
func (s *Store) OwnTitles(units []store.Unit) (areOwn []bool) {
	if s.Spec.Database.FirstPrompt == "" {
		return slices.Repeat([]bool{true}, len(units))
	}
	const perLock = 500
	for batch := range slices.Chunk(units, perLock) {
		compare := func(c sqlite.Connection) ([]bool, error) { return s.compareTitles(c, batch) }
		verdicts, err := sqlite.Read(context.Background(), s.At(batch[0].Container), compare)
		if err != nil {
			return append(areOwn, make([]bool, len(units)-len(areOwn))...)
		}
		areOwn = append(areOwn, verdicts...)
	}
	return areOwn
}

func (s *Store) compareTitles(c sqlite.Connection, units []store.Unit) ([]bool, error) {
	statement, err := c.Prepare("SELECT * FROM " + subquery(s.Spec.Database.FirstPrompt))
	if err != nil {
		return nil, err
	}
	defer statement.Close()
	areOwn := make([]bool, len(units))
	for i, unit := range units {
		title := s.Spec.Database.AddedToTitle.Remove(unit.Listed.Title)
		if areOwn[i], err = isOwn(c.Context(), statement, idOf(unit), title); err != nil {
			return nil, err
		}
	}
	return areOwn, nil
}

// isOwn reports whether a session has a first prompt, and its title repeats none of the texts that may be that.
func isOwn(ctx context.Context, firstPrompt *sql.Stmt, id, title string) (bool, error) {
	rows, err := firstPrompt.QueryContext(ctx, sql.Named("id", id))
	if err != nil {
		return false, err
	}
	defer rows.Close()
	hasPrompt := false
	for rows.Next() {
		var prompt sql.NullString
		if err := rows.Scan(&prompt); err != nil {
			return false, err
		}
		var compared store.Metadata
		compared.NoteFirstPrompt(prompt.String)
		if compared.RepeatsFirstPrompt(title) {
			return false, nil
		}
		hasPrompt = true
	}
	return hasPrompt, rows.Err()
}
