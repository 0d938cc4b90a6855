// Package picker lets the user choose a session, with fzf as a library.
package picker

import (
	"cmp"
	"slices"

	"ompkit/internal/session"
	"ompkit/internal/sys/repo"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/screen"
)

// Action is what the user has asked for with the key that closed the list.
type Action string

// The actions. The first three come with a row.
const (
	Choose    Action = "choose"
	Customize Action = "customize"
	Read      Action = "read"
	Collapse  Action = "collapse"
	Back      Action = "back"
	Refresh   Action = "refresh"

	rescope Action = "rescope"
	refit   Action = "refit"
)

// Picker is a list of sessions. It keeps its scope, query and focus from one Pick to the next.
type Picker struct {
	All    bool   // it shows all sessions instead of the nearby ones
	Whole  string // what the rows are, if they are not all sessions
	View   render.View
	Colour bool

	Enter   string           // what that key does, such as "resume focused"
	Alone   bool             // there is no generator to customize in or to collapse to
	Pending *session.Session // the launcher's target
	Note    string
	Query   string

	focus *session.Session
}

// Pick shows rows, ranked for a place, until the user asks for something. Ctrl-C is an error.
func (p *Picker) Pick(on *screen.Screen, ranked []session.Row, here *repo.Place) (Action, session.Row, error) {
	for {
		rows := ranked
		if !p.All {
			rows = nearby(ranked, here)
		}
		l := newLayout(on.Size())
		items := p.items(rows, l.list)
		start := position(p.Query, items, p.focusIn(rows))
		answer, err := runFzf(on, p.options(l, p.labels(l, here, len(rows), len(ranked)), start, len(rows)), items.reader(0, len(rows)))
		if err = cmp.Or(on.Interrupted(), err); err != nil {
			return "", session.Row{}, err
		}

		var row session.Row
		if answer.index >= 0 && answer.index < len(rows) {
			row = rows[answer.index]
			// A focus that this scope lacks is kept for the other one, until the user moves.
			if start > 0 || p.focus == nil || answer.query != p.Query || position(p.Query, items, answer.index) > 1 {
				p.focus = row.Session
			}
		}
		switch p.Query = answer.query; answer.action {
		case rescope:
			p.All = !p.All
		case refit:
		case Choose, Customize, Read:
			// The key can overtake the search, and then means a result of an older query. Unbinding it
			// until the "result" event would do as well, but fzf can deadlock on that event.
			if row.Session != nil && matches(p.Query, items, answer.index) {
				p.focus = row.Session
				return answer.action, row, nil
			}
		case Collapse, Back, Refresh:
			return answer.action, row, nil
		default: // fzf has keys of its own that accept
			return Back, row, nil
		}
	}
}

// focusIn returns the index of the focused session among rows that may have been read since, or -1.
func (p *Picker) focusIn(rows []session.Row) int {
	if p.focus == nil {
		return -1
	}
	key := p.focus.Key()
	if i := slices.IndexFunc(rows, func(row session.Row) bool { return row.Key() == key }); i >= 0 {
		return i
	}
	return slices.IndexFunc(rows, func(row session.Row) bool { return row.Key().AnyFile() == key.AnyFile() })
}

// nearby returns this repository's rows or, outside any, those of related directories.
func nearby(ranked []session.Row, here *repo.Place) []session.Row {
	farthest := session.Related
	if here.Repo != "" {
		farthest = session.SameRepo
	}
	if end := slices.IndexFunc(ranked, func(row session.Row) bool { return row.Relation > farthest }); end >= 0 {
		return ranked[:end]
	}
	return ranked
}
