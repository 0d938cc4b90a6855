package render

import (
	"strings"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/repo"
)

// Fact is one labelled thing that is known about a session. Its value may not be safe to print.
type Fact struct{ Label, Value string }

// Facts returns all that is known about a session, the most useful first.
func (v View) Facts(row session.Row) []Fact {
	const unknown = "unknown"
	path := func(path, otherwise string) string {
		if path == "" {
			return otherwise
		}
		return printable.Tilde(path, v.Home)
	}
	when := func(t time.Time) string { return t.In(v.Now.Location()).Format("2006-01-02 15:04") }

	dir := path(row.Dir(), unknown)
	noRepo := "none"
	switch row.Place.State {
	case repo.Missing:
		dir += " (gone)"
	case repo.Unknown:
		noRepo = unknown
	case repo.Present:
	}
	known := []Fact{
		{"title", Title(row.Session).Text},
		{"agent", agentWithState(row)},
		{"id", row.ID},
		{"directory", dir},
		{"updated", when(row.Updated)},
		// The model is in the messages, which a listing does not read. Nothing records the vault or the preset.
		{"model", unknown},
		{"vault", unknown},
		{"preset", unknown},
		{"root", path(row.Root().Dir, "")},
		{"created", when(row.Created)},
		{"repo", path(row.Place.Repo, noRepo)},
		{"worktree", path(row.Place.Worktree, noRepo)},
		{"file", path(row.Path, "")},
	}
	for _, f := range session.Fields {
		if f.Label != "" && f.Text(&row) != "" {
			known = append(known, Fact{f.Label, f.Text(&row)})
		}
	}
	return known
}

func agentWithState(row session.Row) string {
	label := row.AgentLabel()
	if row.Archived {
		label += " (archived)"
	}
	if row.Running == session.Yes {
		label += " (running)"
	}
	return label
}

// Inspect returns a session's metadata, one labelled line for each fact.
func (v View) Inspect(row session.Row) string {
	const labelWidth = len("directory  ")
	const maxValue = 1024
	var lines strings.Builder
	for _, fact := range v.Facts(row) {
		value := printable.Text(fact.Value)
		if len(value) > maxValue {
			value = strings.ToValidUTF8(value[:maxValue], "") + printable.Ellipsis
		}
		lines.WriteString(fact.Label + strings.Repeat(" ", labelWidth-len(fact.Label)) + value + "\n")
	}
	return lines.String()
}
