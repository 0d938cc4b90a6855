package database

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"ompkit/internal/session"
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

// checkTitleQuery fails for a schema in which no title could be cleared, or they would all vanish unexplained.
func (s *Store) checkTitleQuery(c sqlite.Connection) error {
	if s.Spec.Database.FirstPrompt == "" {
		return nil
	}
	rows, err := c.Query("SELECT * FROM "+subquery(s.Spec.Database.FirstPrompt), sql.Named("id", ""))
	if err != nil {
		return err
	}
	defer rows.Close()
	return rows.Err()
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
		// A model writes no title in quotes or with a cut, and the prompt that this one has may have been undone.
		if strings.HasPrefix(title, `"`) || strings.HasSuffix(title, "...") {
			continue
		}
		compared := titled{id: idOf(unit), title: title}
		compared.mayBeScripted = unit.Listed.Headless == session.Yes || title != unit.Listed.Title
		if areOwn[i], err = compared.isOwn(c.Context(), statement); err != nil {
			return nil, err
		}
	}
	return areOwn, nil
}

// titled is a session with a title that has yet to be cleared.
type titled struct {
	id, title string
	// mayBeScripted says that a script may have started the session, or the one that it is a copy of.
	mayBeScripted bool
}

// hasOnlyWordsOf reports whether the title may be the arguments of a command, which its template has spread out.
func (t titled) hasOnlyWordsOf(prompt string) bool {
	isNew := func(word string) bool { return !strings.Contains(prompt, strings.Trim(word, `"\`)) }
	return t.mayBeScripted && !slices.ContainsFunc(strings.Fields(t.title), isNew)
}

// isOwn reports whether the session has a first prompt, and its title repeats none of the texts that may be that.
func (t titled) isOwn(ctx context.Context, firstPrompt *sql.Stmt) (bool, error) {
	rows, err := firstPrompt.QueryContext(ctx, sql.Named("id", t.id))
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
		if compared.RepeatsFirstPrompt(t.title) || t.hasOnlyWordsOf(prompt.String) {
			return false, nil
		}
		hasPrompt = true
	}
	return hasPrompt, rows.Err()
}
