package session

import (
	"slices"

	"ompkit/internal/sys/files"
	"ompkit/internal/sys/repo"
)

// Relation is how close a session's directory is to the user's. Closer sorts first.
type Relation int

// The relations are declared in order of rank.
const (
	SameDir Relation = iota
	SameRepo
	Related // One directory lies within the other.
	Elsewhere
)

func (r Relation) String() string { return [...]string{"cwd", "repo", "related", "elsewhere"}[r] }

// Row is a session as seen from one directory.
type Row struct {
	*Session
	// Place is that of the session's recorded directory.
	Place    *repo.Place
	Relation Relation
}

// Rank returns the sessions' rows, closest to dir first and then most recent
// first, and the place of dir itself.
func Rank(sessions []*Session, dir string, locator *repo.Locator) ([]Row, *repo.Place) {
	dirs := make([]string, 0, len(sessions)+1)
	dirs = append(dirs, dir)
	for _, s := range sessions {
		dirs = append(dirs, s.Cwd)
	}
	places := locator.Locate(dirs)

	here := places[dir]
	rows := make([]Row, len(sessions))
	for i, s := range sessions {
		rows[i] = NewRow(s, places[s.Cwd], here)
	}
	slices.SortFunc(rows, CompareRank)
	return rows, here
}

// NewRow returns the row of a session at place, for a user who is here.
func NewRow(s *Session, place, here *repo.Place) Row {
	row := Row{Session: s, Place: place, Relation: Elsewhere}
	switch {
	case place.Path == "":
		// A session with no known directory is related to none.
	case place.Path == here.Path:
		row.Relation = SameDir
	case place.SameRepo(here):
		row.Relation = SameRepo
	case files.Within(place.Path, here.Path) || files.Within(here.Path, place.Path):
		row.Relation = Related
	}
	return row
}

// SessionsOf returns the sessions of some rows.
func SessionsOf(rows []Row) (sessions []*Session) {
	for _, row := range rows {
		sessions = append(sessions, row.Session)
	}
	return sessions
}

// Dir returns the recorded directory, canonical where it still exists, or "".
func (r *Row) Dir() string {
	if r.Place.State == repo.Present {
		return r.Place.Path
	}
	return r.Cwd
}

// CompareRank puts the closer of two rows first, and then the more recent.
func CompareRank(a, b Row) int {
	if a.Relation != b.Relation {
		return int(a.Relation - b.Relation)
	}
	if order := b.Updated.Compare(a.Updated); order != 0 {
		return order
	}
	return a.Key().Compare(b.Key())
}
