package database

import (
	"context"
	"database/sql"
	"errors"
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
		var prompt sql.NullString
		err := statement.QueryRowContext(c.Context(), sql.Named("id", idOf(unit))).Scan(&prompt)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			continue
		case err != nil:
			return nil, err
		}
		var compared store.Metadata
		compared.NoteFirstPrompt(prompt.String)
		areOwn[i] = !compared.RepeatsFirstPrompt(s.Spec.Database.AddedToTitle.Remove(unit.Listed.Title))
	}
	return areOwn, nil
}
