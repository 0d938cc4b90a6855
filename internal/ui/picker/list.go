package picker

import (
	"cmp"
	"slices"

	"ompkit/internal/machine"
	"ompkit/internal/session"
	"ompkit/internal/ui/screen"
)

// list is the rows that are shown, and the user's place among them.
type list struct {
	listing *machine.Listing
	// texts has what a query is matched against, for as many of the listing's first rows as it has been needed.
	texts []string
	// isStale says that a job has changed what shown is made from.
	isStale bool

	// scope is the rows that the query is put to, which are always the listing's first.
	scope []session.Row
	shown []*session.Row
	// total is how many rows would be shown with no query, and scripted how many scripted runs the query finds.
	total, scripted int

	// at is the index of the focused row, and top that of the first on the screen.
	at, top int
	// wanted is the session that had the focus until a key left it out, as by a change of scope.
	wanted *session.Session
}

// arrange works out which rows are shown, and keeps the focus on its session.
func (p *Picker) arrange() {
	l := &p.list
	l.isStale = false
	l.scope = l.listing.Rows
	if !p.All {
		l.scope = nearby(l.listing)
	}
	matches := p.matcher()
	var shown []*session.Row
	l.total = 0
	l.scripted = 0
	for i := range l.scope {
		isScripted := l.scope[i].Headless == session.Yes
		isFolded := isScripted && !p.Scripted
		if !isFolded {
			l.total++
		}
		if !matches(i) {
			continue
		}
		if isScripted {
			l.scripted++
		}
		if !isFolded {
			shown = append(shown, &l.scope[i])
		}
	}
	l.replace(shown)
	p.searchWhatIsLeft()
}

// matcher returns the function that says whether the query finds the row at an index of the scope.
func (p *Picker) matcher() func(index int) bool {
	if p.search.isOn {
		return func(index int) bool { return p.search.finds(p.list.scope[index].Session) }
	}
	return p.filter()
}

// nearby returns this repository's rows or, outside any, those of related directories.
func nearby(listing *machine.Listing) []session.Row {
	farthest := session.Related
	if listing.Here.Repo != "" {
		farthest = session.SameRepo
	}
	isFarther := func(row session.Row) bool { return row.Relation > farthest }
	if end := slices.IndexFunc(listing.Rows, isFarther); end >= 0 {
		return listing.Rows[:end]
	}
	return listing.Rows
}

// replace shows other rows. If the focused one is not among them, the focus goes to the one that has taken its place.
func (l *list) replace(shown []*session.Row) {
	focused := l.focusedSession()
	line := l.at - l.top
	l.shown = shown
	if at := l.indexOf(focused); at >= 0 {
		l.at = at
	}
	l.at = max(min(l.at, len(shown)-1), 0)
	// A list that is at its start stays there, so that a new session is seen.
	if l.top > 0 {
		l.top = max(l.at-line, 0)
	}
}

// rearrangeForKey calls arrange for a key that changes which rows are shown. If that leaves the focused
// session out, the focus goes to the first row, and comes back when such a key shows the session again.
func (l *list) rearrangeForKey(arrange func()) {
	focused := l.focusedSession()
	wanted := cmp.Or(l.wanted, focused)
	arrange()
	if at := l.indexOf(wanted); at >= 0 {
		l.focusOn(at)
		return
	}
	l.at = max(l.indexOf(focused), 0)
	l.wanted = wanted
}

// indexOf returns the index of a session among rows that may have been read since, or -1.
func (l *list) indexOf(s *session.Session) int {
	if s == nil {
		return -1
	}
	key := s.Key()
	if at := slices.IndexFunc(l.shown, func(row *session.Row) bool { return row.Key() == key }); at >= 0 {
		return at
	}
	// The file may have moved, unless it is still listed. A row with the same ID is then only its twin.
	isMoved := func(row *session.Row) bool { return row.Key().AnyFile() == key.AnyFile() }
	stillListed := slices.ContainsFunc(l.listing.Rows, func(row session.Row) bool { return row.Key() == key })
	if stillListed {
		return -1
	}
	return slices.IndexFunc(l.shown, isMoved)
}

// focused returns the row that has the focus, or nil if none is shown.
func (l *list) focused() *session.Row {
	if l.at >= len(l.shown) {
		return nil
	}
	return l.shown[l.at]
}

func (l *list) focusOn(index int) {
	l.at = max(min(index, len(l.shown)-1), 0)
	l.wanted = nil
}

func (l *list) focusedSession() *session.Session {
	if row := l.focused(); row != nil {
		return row.Session
	}
	return nil
}

func (l *list) forgetFocus() {
	l.shown = nil
	l.top = 0
	l.focusOn(0)
}

// scrollTo brings the focus within a window of so many rows.
func (l *list) scrollTo(rows int) { l.top = screen.ScrolledTop(l.top, l.at, len(l.shown), rows) }

// visible returns the rows in a window of so many.
func (l *list) visible(rows int) []*session.Row {
	top := min(l.top, len(l.shown))
	return l.shown[top:min(top+rows, len(l.shown))]
}

// surroundings are the paths of the focused row and of its neighbours, which a move and an Enter may be meant for.
type surroundings struct{ above, focused, below string }

func (l *list) surroundings() surroundings {
	path := func(index int) string {
		if index < 0 || index >= len(l.shown) {
			return ""
		}
		return l.shown[index].Address()
	}
	return surroundings{above: path(l.at - 1), focused: path(l.at), below: path(l.at + 1)}
}
