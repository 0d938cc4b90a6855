package protocol

import (
	"time"

	"ompkit/internal/board"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/process"
	"ompkit/internal/sys/tmux"
)

// Entry is an open session.
type Entry struct {
	Row       Row          `json:"row"`
	State     status.State `json:"state"`
	Reason    string       `json:"reason,omitzero"`
	Since     time.Time    `json:"since,omitzero"`
	PID       int          `json:"pid,omitzero"`
	Pane      string       `json:"pane,omitzero"`
	PaneLabel string       `json:"pane_label,omitzero"`
	Terminal  string       `json:"terminal,omitzero"`
	InDaemon  bool         `json:"in_daemon,omitzero"`
	Revision  int64        `json:"revision,omitzero"`
}

// EntryOf returns an open session of this machine for another.
func EntryOf(e *board.Entry) *Entry {
	whole := WholeOf(e.Row)
	entry := &Entry{
		Row:   Row{Place: &whole.Place, Root: &whole.Root, Own: whole.Own},
		State: e.State, Reason: e.Reason, Since: e.Since, PID: e.Process.PID,
		Terminal: e.Terminal, InDaemon: e.InDaemon, Revision: e.Revision,
	}
	if e.Pane != nil {
		entry.Pane = e.Pane.ID
		entry.PaneLabel = e.Pane.Label
	}
	return entry
}

// of returns the entry as that of its session. Its pane has no socket, and so leads nowhere on this machine.
func (e *Entry) of(s *session.Session) *board.Entry {
	entry := &board.Entry{
		Row:     s.FarRow(),
		Status:  status.Status{State: e.State, Reason: e.Reason, Since: e.Since},
		Process: process.Info{PID: e.PID}, InDaemon: e.InDaemon, Terminal: e.Terminal,
	}
	entry.Revision = e.Revision
	if e.Pane != "" {
		entry.Pane = &tmux.Pane{ID: e.Pane, Label: e.PaneLabel}
	}
	return entry
}
