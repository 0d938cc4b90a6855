package family

import (
	"time"

	"ompkit/internal/session/event"
)

// Progress is how far a family has been read. It does for a family what a cursor does for one session.
type Progress struct {
	// Head is the cursor of the session itself, and Members has those of its sub-agents by their IDs.
	Head    string            `json:"head,omitzero"`
	Members map[string]string `json:"members,omitzero"`
	// Since is the time before which the sub-agents' events are left out, as the head's are by Options.Last.
	Since time.Time `json:"since,omitzero"`
}

func (p *Progress) pass(events []event.Event) {
	if p.Members == nil {
		p.Members = map[string]string{}
	}
	for _, e := range events {
		if e.By == "" {
			p.Head = e.Cursor
		} else {
			p.Members[e.Session] = e.Cursor
		}
	}
}
