package board

import (
	"slices"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/session/status"
)

// SaysSameAs reports whether two entries agree in all but what changes whenever a session grows.
func (e *Entry) SaysSameAs(other *Entry) bool {
	samePane := e.Pane == other.Pane || e.Pane != nil && other.Pane != nil && *e.Pane == *other.Pane
	sameStatus := e.State == other.State && e.Reason == other.Reason && e.Since.Equal(other.Since)
	sameRow := e.Title == other.Title && e.Recorded == other.Recorded && e.Path == other.Path && e.Job == other.Job
	return e.Identity() == other.Identity() && sameStatus && samePane && sameRow
}

// Changes returns the entries that are new or say something else than before, and then those that have closed.
func Changes(before, now []Entry, at time.Time) (changed []Entry) {
	for _, e := range now {
		// The last word about a session must not be that of a process which has let go of it.
		hasLetGo := func(other Entry) bool { return other.IsOn(e.Session) && Same(now, other.Identity()) == nil }
		earlier := Same(before, e.Identity())
		if earlier == nil || !earlier.SaysSameAs(&e) || slices.ContainsFunc(before, hasLetGo) {
			changed = append(changed, e)
		}
	}
	for _, e := range before {
		// A session that has passed from one process to another has not closed.
		if Same(now, e.Identity()) == nil && On(now, e.Session) == nil {
			closed := Closed(e.Row, at)
			if e.ID == "" { // Nothing else tells which one it was.
				closed.Process = e.Process
			}
			changed = append(changed, closed)
		}
	}
	return changed
}

// Closed returns the entry of a session that is no longer seen to be open.
func Closed(row session.Row, since time.Time) Entry {
	if row.Running == session.Yes {
		ended := *row.Session
		ended.Life = session.Life{}
		row.Session = &ended
	}
	return Entry{Row: row, Status: status.Status{State: status.Closed, Since: since}}
}

// Following returns what has become of one session in a later look: an entry for each process that has it open,
// or else a single one. That is not closed while an agent whose session cannot be proven may still have it.
func Following(last Entry, now []Entry) (following []Entry) {
	mayHaveIt := false
	for _, e := range now {
		if e.IsOn(last.Session) {
			following = append(following, e)
		}
		isUnproven := e.ID == "" && e.Agent == last.Agent
		mayHaveIt = mayHaveIt || isUnproven && (e.Cwd == "" || e.Dir() == last.Dir())
	}
	// A session that was seen in a process is known to have closed when it is seen there no more.
	wasSeen := last.Process.PID != 0 || !last.Since.IsZero()
	switch {
	case following != nil:
		return following
	case mayHaveIt && !wasSeen && last.Running != session.No:
		return []Entry{{Row: last.Row, Status: status.Status{State: status.Unknown}}}
	case last.State == status.Closed:
		return []Entry{last}
	}
	return []Entry{Closed(last.Row, time.Now())}
}
