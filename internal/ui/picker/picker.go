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

// These are the actions. The first three come with a row.
const (
	Choose    Action = "choose"
	Customize Action = "customize"
	Read      Action = "read"
	Collapse  Action = "collapse"
	Back      Action = "back"
	Refresh   Action = "refresh"

	// Pick handles these two itself. It reopens the list after a resize, or a key that has missed its row.
	rescope Action = "rescope"
	reopen  Action = "reopen"
)

// Picker is a list of sessions. It keeps its scope, query and focus from one Pick to the next.
type Picker struct {
	// All shows all the rows instead of the nearby ones.
	All bool
	// AllLabel is what the prompt calls all the rows, if they are not "all sessions".
	AllLabel string
	View     render.View
	Colour   bool

	// EnterLabel says what the Enter key does, such as "resume focused".
	EnterLabel string
	// Standalone says that there is no generator to customize in or to collapse to.
	Standalone bool
	// Pending is the session that the launcher is set to resume, if there is one.
	Pending *session.Session
	// Note is a line for the footer.
	Note  string
	Query string

	focus *session.Session
}

// Pick shows rows, ranked for a place, until the user asks for something. Ctrl-C is an error.
func (p *Picker) Pick(on *screen.Screen, ranked []session.Row, here *repo.Place) (Action, session.Row, error) {
	for {
		action, row, err := p.showOnce(on, ranked, here)
		if err != nil {
			return "", session.Row{}, err
		}
		switch action {
		case rescope:
			p.All = !p.All
		case reopen:
			// The next turn lays the list out anew.
		case Choose, Customize, Read, Collapse, Back, Refresh:
			return action, row, nil
		default:
			// fzf has keys of its own that accept, and they print no action.
			return Back, row, nil
		}
	}
}

// showOnce runs fzf once, and remembers the query and the focus with which it closed.
func (p *Picker) showOnce(on *screen.Screen, ranked []session.Row, here *repo.Place) (Action, session.Row, error) {
	rows := ranked
	if !p.All {
		rows = nearby(ranked, here)
	}
	l := newLayout(on.Size())
	items := p.items(rows, l.listWidth)
	start := position(p.Query, items, p.focusIn(rows))
	options := p.options(l, p.labels(l, here, len(rows), len(ranked)), start, len(rows))
	answer, err := runFzf(on, options, items.reader(0, len(rows)))
	err = cmp.Or(on.Interrupted(), err)
	if err != nil {
		return "", session.Row{}, err
	}

	var row session.Row
	if answer.index >= 0 && answer.index < len(rows) {
		row = rows[answer.index]
		// A focus that this scope lacks is kept for the other one, until the user types or moves.
		focusIsElsewhere := p.focus != nil && start == 0
		if !focusIsElsewhere || answer.query != p.Query || position(p.Query, items, answer.index) > 1 {
			p.focus = row.Session
		}
	}
	p.Query = answer.query

	if answer.action == Choose || answer.action == Customize || answer.action == Read {
		// The key can overtake the search, and then means a result of an older query. Unbinding it
		// until the "result" event would do as well, but fzf can deadlock on that event.
		if row.Session == nil || !matches(p.Query, items, answer.index) {
			return reopen, session.Row{}, nil
		}
		p.focus = row.Session
	}
	return answer.action, row, nil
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
