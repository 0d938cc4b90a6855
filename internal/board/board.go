// Package board says what each open session is doing, from what its agent leaves behind anyway.
// No agent can notice it: it takes no lock, sends no signal or key, and reads no pane's content.
//
//	board.go      one look at all that is open
//	unproven.go   the agents whose session cannot be proven
//	state.go      from the records and the process to a state
//	titles.go     what a pane's title adds to that
//	watch.go      looking again whenever waker.go says that something may have changed
//	entry.go      what is known of one session, and which entry of a later look is the same one
//	changes.go    what differs between two looks
package board

import (
	"os"
	"slices"
	"sync"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/catalog"
	"ompkit/internal/config"
	"ompkit/internal/roots"
	"ompkit/internal/running"
	"ompkit/internal/session"
	"ompkit/internal/session/filter"
	"ompkit/internal/session/status"
	"ompkit/internal/store"
	"ompkit/internal/sys/parallel"
	"ompkit/internal/sys/process"
	"ompkit/internal/sys/repo"
	"ompkit/internal/sys/tmux"
)

// Board looks at the open sessions of one machine. It is not safe for concurrent use.
type Board struct {
	Agents agent.Registry
	// Roots returns the roots as they are now.
	Roots  func() *roots.Set
	Filter filter.Filter

	// WholeRows has each row get its short ID and its expiry, for which all the other sessions must be listed.
	WholeRows bool
	// StatesOnly may leave out the panes, and all of a row that the filter does not need.
	StatesOnly bool
	// Processes, if it is set, serves the first look. A program can begin to read it while it starts up.
	Processes *process.Table

	locator *repo.Locator
	reader  catalog.OpenReader
	outline func() *catalog.Outline
	// shown are the entries that a watch has last given.
	shown []Entry
	// turns has what was read for the last look, which serves for as long as a file stays the same.
	turns map[turnKey]store.Turn
}

// look is the open sessions at one moment, and what they were worked out from.
type look struct {
	entries []Entry
	// torn are the processes whose evidence could not be read.
	torn []process.Info

	survey *running.Survey
	open   []catalog.Open
	panes  tmux.Panes
	// places are the paths whose changes could change the look.
	places []string

	// mu guards what is gathered for several sessions at once.
	mu        sync.Mutex
	turns     map[turnKey]store.Turn
	terminals map[int]string
}

func (l *look) terminalOf(pid int) string {
	l.mu.Lock()
	terminal, isKnown := l.terminals[pid]
	l.mu.Unlock()
	if !isKnown {
		terminal = process.TerminalOf(pid)
		l.mu.Lock()
		l.terminals[pid] = terminal
		l.mu.Unlock()
	}
	return terminal
}

// Look returns the open sessions that the selectors keep, with those that need the user first.
func (b *Board) Look() []Entry {
	entries := b.look().entries
	SortByNeed(entries)
	return entries
}

func (b *Board) look() *look {
	set := b.Roots()
	if b.locator == nil {
		b.begin(set)
	}
	l := &look{turns: map[turnKey]store.Turn{}, terminals: map[int]string{}}
	l.survey = running.LookAt(set, b.Agents, b.takeProcesses())
	var openings []agent.Opening
	for _, opening := range l.survey.Openings() {
		switch {
		case opening.IsTorn:
			l.torn = append(l.torn, opening.Process)
		case b.Agents.Named(opening.Agent) != nil:
			openings = append(openings, opening)
		}
	}
	l.askTmuxAhead(openings)
	l.open = b.reader.Read(set, b.Agents, openings)
	l.open = append(l.open, b.unproven(set, l)...)
	l.places = append(b.places(l), config.Path(set.Env))

	dirs := []string{b.Filter.Dir}
	for _, open := range l.open {
		dirs = append(dirs, open.Session.Cwd)
	}
	places := b.locator.Locate(dirs)
	rules := b.Filter.At(time.Now())
	l.entries = make([]Entry, len(l.open))
	parallel.Each(len(l.open), func(i int) {
		open := l.open[i]
		row := session.NewRow(open.Session, places[open.Session.Cwd], places[b.Filter.Dir])
		// A session that has been shown stays for as long as it is open, since it would otherwise seem to have closed.
		wasShown := Same(b.shown, Identity{Agent: row.Agent, ID: row.ID, PID: open.Process.PID}) != nil
		if wasShown || set.Selector.Admits(row.Root()) && rules.Against(rowToJudge(row, open.Began)) == nil {
			l.entries[i] = b.entry(l, open, row)
		}
	})
	l.entries = slices.DeleteFunc(l.entries, func(e Entry) bool { return e.Session == nil })
	l.entries = slices.DeleteFunc(slices.Clone(l.entries), l.hasPassedItOn)
	b.turns = l.turns
	if b.WholeRows && len(l.entries) > 0 {
		b.outline().Complete(l.open)
	}
	return l
}

// hasPassedItOn reports whether an entry is code's claim on a session that the agent which it has started now has.
// A look at the very moment of a launch finds both.
func (l *look) hasPassedItOn(e Entry) bool {
	return e.State == status.Unknown && slices.ContainsFunc(l.entries, func(other Entry) bool {
		isChild := e.Process.PID != 0 && other.Process.Parent == e.Process.PID
		return isChild && other.IsOn(e.Session)
	})
}

func (b *Board) takeProcesses() process.Table {
	begun := b.Processes
	b.Processes = nil
	if begun == nil {
		return process.NewTable()
	}
	return *begun
}

// askTmuxAhead has the likely server answer while the files are read, since that takes as long as all else.
func (l *look) askTmuxAhead(openings []agent.Opening) {
	for _, opening := range openings {
		if terminal := l.terminalOf(opening.Process.PID); terminal != "" {
			go l.panes.Of(opening.Process.PID, terminal)
			return
		}
	}
}

// begin sets up what lasts from one look to the next. It lists the other sessions meanwhile, if they are needed.
func (b *Board) begin(set *roots.Set) {
	newLocator := func() *repo.Locator { return &repo.Locator{Lstat: os.Lstat, ReadText: set.Trust.ReadText} }
	b.locator = newLocator()
	b.reader.NamesOnly = b.StatesOnly && b.Filter == filter.Filter{Dir: b.Filter.Dir}
	b.outline = sync.OnceValue(func() *catalog.Outline { return catalog.ReadOutline(set, b.Agents, newLocator()) })
	if b.WholeRows {
		go b.outline()
	}
}

// rowToJudge lets --since and --until go by when a session was opened, as long as it has no file to date it.
func rowToJudge(row session.Row, began time.Time) session.Row {
	if row.Path == "" {
		dated := *row.Session
		dated.Updated = began
		row.Session = &dated
	}
	return row
}

func (b *Board) entry(l *look, open catalog.Open, row session.Row) Entry {
	e := Entry{Row: row, Process: open.Process, InDaemon: open.InDaemon}
	if !open.InDaemon {
		e.Terminal = l.terminalOf(open.Process.PID)
	}
	if b.mayHaveMovedOn(l, open) {
		e.Status = status.Status{State: status.Unknown, Reason: "may be in another session"}
		return e
	}
	pane := sync.OnceValues(func() (*tmux.Pane, string) {
		if e.Terminal == "" || l.isBehind(open) {
			return nil, ""
		}
		return l.panes.Of(open.Process.PID, e.Terminal)
	})
	open.IsScripted = open.IsScripted || e.Terminal == "" && !open.InDaemon
	title := func() string {
		if open.IsScripted {
			return ""
		}
		_, title := pane()
		return title
	}
	e.Status = b.status(l, open, title)
	if !b.StatesOnly {
		e.Pane, _ = pane()
	}
	return e
}
