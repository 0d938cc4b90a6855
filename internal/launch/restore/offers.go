package restore

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/board"
	"ompkit/internal/catalog"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/process"
)

// Offer is a session that was cut off, and that no window has open now.
type Offer struct {
	*session.Session
	// InDaemon says that the agent's daemon still has it, which a new window simply joins.
	InDaemon bool

	// launches are the notes that speak of it, and traces the names under which to dismiss the agent's own.
	launches, traces []string
}

// Lost is a launch that was cut off, and that cannot be restored.
type Lost struct {
	Note
	Why string
}

// Survey is all that there is to restore.
type Survey struct {
	Offers []*Offer
	Lost   []Lost

	notes Notes
	// settled are the notes that have nothing more to say, once the user has been told of those that are lost.
	settled []string
}

// Sources are what a survey goes by.
type Sources struct {
	Agents  agent.Registry
	Catalog *catalog.Catalog
	Open    []board.Entry
}

// Look finds what there is to restore. It changes nothing.
func (n Notes) Look(from Sources) *Survey {
	s := &Survey{notes: n}
	all := n.all()
	for _, note := range all {
		if !note.Dismissed && note.Holders() == nil && time.Since(note.written) <= keptFor {
			s.weigh(from.broughtUpToDate(note), from)
		}
	}
	for _, a := range from.Agents {
		if tracer, leavesTraces := a.(agent.LeavesTraces); leavesTraces {
			for _, trace := range tracer.Traces(from.Catalog.Set) {
				s.weighTrace(trace, from)
			}
		}
	}
	// A launch that has only just begun may not have left any other sign yet.
	s.Offers = slices.DeleteFunc(s.Offers, func(offer *Offer) bool {
		hasIt := func(note Note) bool { return note.IsOn(offer.Session) && note.Holders() != nil }
		return slices.ContainsFunc(all, hasIt)
	})
	return s
}

func (s *Survey) weigh(note Note, from Sources) {
	trust := from.Catalog.Set.Trust
	found := from.sessions(note.Key)
	switch {
	case trust.Refuses(note.Root) || trust.Refuses(note.Cwd):
		return
	case note.isOutOfSight():
		// The note stays, since it may be of use where it was written.
		if len(found) == 1 && found[0].Running != session.Yes {
			why := "it was in another container, or in this one before a restart; if it is no longer open there: "
			s.Lost = append(s.Lost, Lost{note, why + "code resume " + found[0].Ref()})
		}
		return
	case note.ID == "":
		s.Lost = append(s.Lost, Lost{note, "it never told which session it had, so look for that in code history"})
	case note.Root == "":
		s.Lost = append(s.Lost, Lost{note, "its sessions cannot be listed"})
	case len(found) > 1:
		s.Lost = append(s.Lost, Lost{note, "several files have the ID " + note.ID})
	case len(found) == 0 && !files.Exists(filepath.Dir(note.Root)):
		s.Lost = append(s.Lost, Lost{note, "its root is not there: " + note.Root})
		return // That may be a disk that is yet to be mounted.
	case len(found) == 0:
		s.Lost = append(s.Lost, Lost{note, "it had saved no conversation, or that is gone"})
	case from.mayBeInWindow(found[0]):
		const why = "the daemon has it, perhaps for a window that is open; if not, try again in a minute"
		s.Lost = append(s.Lost, Lost{note, why})
		return
	case !from.wasEnded(note, found[0]):
		if offer := s.offer(found[0], from); offer != nil {
			offer.launches = append(offer.launches, note.Launch)
			return
		}
	}
	s.settled = append(s.settled, note.Launch)
}

func (s *Survey) weighTrace(trace agent.Trace, from Sources) {
	key := session.Key{Agent: trace.Root.Agent, Root: trace.Root.Dir, ID: trace.ID}
	name := fmt.Sprintf("trace-%.8x", sha256.Sum256(fmt.Append(nil, key, trace.Mark)))
	found := from.sessions(key)
	_, isDismissed := s.notes.Of(name)
	if isDismissed || len(found) != 1 || !trace.Left.IsZero() && time.Since(trace.Left) > keptFor {
		return
	}
	if offer := s.offer(found[0], from); offer != nil {
		offer.traces = append(offer.traces, name)
	}
}

// offer returns the offer of a session, which it adds if need be, or nil if a window has that open.
func (s *Survey) offer(of *session.Session, from Sources) *Offer {
	if at := slices.IndexFunc(s.Offers, func(offer *Offer) bool { return offer.Path == of.Path }); at >= 0 {
		return s.Offers[at]
	}
	open := board.On(from.Open, of)
	onlyInDaemon := open != nil && open.InDaemon && !from.isInWindow(of)
	if of.Running == session.Yes && !onlyInDaemon || of.Successor != nil {
		return nil
	}
	s.Offers = append(s.Offers, &Offer{Session: of, InDaemon: onlyInDaemon})
	return s.Offers[len(s.Offers)-1]
}

// sessions returns those that have a root and an ID. Of two such files, it takes the one that the key names.
func (from Sources) sessions(key session.Key) (found []*session.Session) {
	for _, s := range from.Catalog.Sessions {
		if s.Agent != key.Agent || s.ID != key.ID || s.Empty || s.MustBeRestored {
			continue
		}
		under := s.Under(key.Root, "")
		switch {
		case under != nil && s.Path == key.Path:
			return []*session.Session{under}
		case under != nil:
			found = append(found, under)
		}
	}
	return found
}

// broughtUpToDate returns a note with the session that its launch had last, where no process of ours has followed that.
func (from Sources) broughtUpToDate(note Note) Note {
	noter, notesEnd := from.Agents.Named(note.Agent).(agent.NotesItsEnd)
	found := from.sessions(note.Key)
	if !notesEnd || note.UnwatchedOn == "" || len(found) != 1 {
		return note
	}
	if path, id := noter.WentOnTo(from.Catalog.Set, found[0], note.UnwatchedOn, note.Since); id != "" {
		note.Path = path
		note.ID = id
	}
	return note
}

func (from Sources) wasEnded(note Note, s *session.Session) bool {
	noter, notesEnd := from.Agents.Named(s.Agent).(agent.NotesItsEnd)
	return notesEnd && note.UnwatchedOn != "" && noter.WasEndedSince(s, note.Since)
}

// windows returns the processes of a session's agent that are on a terminal, but not those of another user or home.
func (from Sources) windows(s *session.Session) []process.Info {
	a := from.Agents.Named(s.Agent)
	isElsewhere := func(p process.Info) bool {
		if !p.IsWindowOf(from.Catalog.Set.Env.Home) {
			return true
		}
		spec := &a.Adapter().Home
		home := process.Variable(p.PID, spec.Env)
		isIt := func(root *roots.Root) bool { return root.Home == files.Canonical(spec.NamedBy(home)) }
		return filepath.IsAbs(home) && !slices.ContainsFunc(s.Roots, isIt)
	}
	return slices.DeleteFunc(process.NewTable().Named(a.Programs()...), isElsewhere)
}

// isInWindow reports whether a window was started on a session, which its daemon does not tell.
func (from Sources) isInWindow(s *session.Session) bool {
	return slices.ContainsFunc(from.windows(s), func(window process.Info) bool {
		return slices.Contains(window.Args(), s.ID)
	})
}

// mayBeInWindow reports whether a daemon has a session, and some window does not tell which one it shows.
func (from Sources) mayBeInWindow(s *session.Session) bool {
	if open := board.On(from.Open, s); open == nil || !open.InDaemon || from.isInWindow(s) {
		return false
	}
	return slices.ContainsFunc(from.windows(s), func(window process.Info) bool {
		args := window.Args()
		isItsOwn := func(open board.Entry) bool {
			return open.ID != "" && !open.InDaemon && process.DescendsFrom(open.Process.PID, window.PID)
		}
		isNamed := func(other *session.Session) bool { return slices.Contains(args, other.ID) }
		return !slices.ContainsFunc(from.Open, isItsOwn) && !slices.ContainsFunc(from.Catalog.Sessions, isNamed)
	})
}

// Tidy forgets the launches that are lost, that the user has ended, or whose sessions are open again.
func (s *Survey) Tidy() {
	for _, launch := range s.settled {
		s.notes.Remove(launch)
	}
}

// Dismiss has a session offered no more, until it is cut off again.
func (s *Survey) Dismiss(offer *Offer) error {
	for _, launch := range offer.launches {
		s.notes.Remove(launch)
	}
	for _, name := range offer.traces {
		note := Note{Launch: name, Dismissed: true}
		note.Domain = process.Domain()
		if err := s.notes.Write(note); err != nil {
			return err
		}
	}
	return nil
}

// DismissSessionOf dismisses any offer of the session that a launch had.
func (s *Survey) DismissSessionOf(note Note) error {
	at := slices.IndexFunc(s.Offers, func(offer *Offer) bool { return note.IsOn(offer.Session) })
	if at < 0 {
		return nil
	}
	return s.Dismiss(s.Offers[at])
}
