package render

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/repo"
	"ompkit/internal/session"
)

// A fixed number of digits keeps the times in order as strings.
const timeFormat = "2006-01-02T15:04:05.000Z"

var jsonOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.Deterministic(true))

// JSON writes a value as one line of valid UTF-8 that cannot act on a terminal.
func JSON(w io.Writer, value any) error {
	line, err := json.Marshal(value, jsonOptions)
	if err != nil {
		return err
	}
	// JSON has to escape only the C0 controls.
	for i := bytes.IndexFunc(line, acts); i >= 0; i = bytes.IndexFunc(line, acts) {
		r, size := utf8.DecodeRune(line[i:])
		if _, err := fmt.Fprintf(w, `%s\u%04x`, line[:i], r); err != nil {
			return err
		}
		line = line[i+size:]
	}
	_, err = w.Write(append(line, '\n'))
	return err
}

// jsonRow is the public form of a row. Scripts depend on exactly these keys.
type jsonRow struct {
	Provider   string  `json:"provider"`
	ID         string  `json:"id"`
	ShortID    string  `json:"short_id"`
	Title      *string `json:"title"`
	Cwd        *string `json:"cwd"`
	CwdMissing *bool   `json:"cwd_missing"`
	Repo       *string `json:"repo"`
	Worktree   *string `json:"worktree"`
	Root       string  `json:"root"`
	Profile    *string `json:"profile"`
	Path       string  `json:"path"`
	Created    string  `json:"created"`
	Updated    string  `json:"updated"`
	Relation   string  `json:"relation"`
	Running    *bool   `json:"running"`
	Archived   bool    `json:"archived"`
}

// JSONRow writes a session's row.
func JSONRow(w io.Writer, row session.Row) error {
	out := jsonRow{
		Provider: row.Provider,
		ID:       row.ID,
		ShortID:  row.ShortID,
		Title:    OrNull(row.Title),
		Cwd:      OrNull(row.Dir()),
		Repo:     OrNull(row.Place.Repo),
		Worktree: OrNull(row.Place.Worktree),
		Root:     row.Root().Dir,
		Profile:  OrNull(row.Root().Profile),
		Path:     row.Path,
		Created:  row.Created.UTC().Format(timeFormat),
		Updated:  row.Updated.UTC().Format(timeFormat),
		Relation: row.Relation.String(),
		Archived: row.Archived,
	}
	if row.Place.State != repo.Unknown || row.Cwd == "" {
		out.CwdMissing = new(row.Place.State == repo.Missing)
	}
	return JSON(w, &out)
}

// OrNull returns nil for the empty string, which stands for an unknown value.
func OrNull(s string) *string {
	if s == "" {
		return nil
	}
	return new(s)
}
