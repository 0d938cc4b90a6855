package local

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/session/filter"
)

// Narrow has the machine select only the sessions that a filter keeps. An age is measured back from this call.
func (m *Machine) Narrow(by filter.Filter) {
	by.Dir = m.Env.Abs(cmp.Or(by.Dir, "."))
	m.filter = by
	m.rules = by.At(time.Now())
}

// Selected returns the sessions that all the selectors keep.
func (m *Machine) Selected() []*session.Session {
	sessions := m.Catalog().Selected()
	if m.filter.Here { // Asked about together, the directories on a dead mount cost only one wait.
		dirs := make([]string, len(sessions))
		for i, s := range sessions {
			dirs[i] = s.Cwd
		}
		m.places.Locate(dirs)
	}
	return slices.DeleteFunc(sessions, func(s *session.Session) bool { return m.rules.Against(m.rowToJudge(s)) != nil })
}

// Narrowed says in a few words which sessions the filter keeps, as in "on branch main since 3d ago", or returns "".
func (m *Machine) Narrowed() string { return m.rules.Words() }

// WhyNoneSelected returns a message if it is the filter that leaves no session selected, and otherwise "".
func (m *Machine) WhyNoneSelected() string {
	unfiltered := len(m.Catalog().Selected())
	if unfiltered == 0 || len(m.Selected()) > 0 {
		return ""
	}
	verb := "are"
	if unfiltered == 1 {
		verb = "is"
	}
	flags := strings.Join(m.rules.Flags(), " and ")
	return fmt.Sprintf("no sessions %s; without %s there %s %d", m.Narrowed(), flags, verb, unfiltered)
}

// objection returns the selector that leaves a session out and why it does, or two empty strings.
func (m *Machine) objection(s *session.Session) (selector, why string) {
	row := m.rowToJudge(s)
	rule := m.rules.Against(row)
	if rule == nil {
		return "", ""
	}
	return rule.String(), rule.Why(row)
}

// rowToJudge looks at a session's directory only if the filter asks about that.
func (m *Machine) rowToJudge(s *session.Session) session.Row {
	if !m.filter.Here {
		return session.Row{Session: s}
	}
	return session.NewRow(s, m.Place(s.Cwd), m.Place(m.filter.Dir))
}
