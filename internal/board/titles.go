package board

import (
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/session/status"
)

// mayBeInterrupted is the reason for a turn that has no end in the records, and no other sign of going on.
const mayBeInterrupted = "may be interrupted"

// A turn whose agent can be interrupted without a record is believed to go on for these times after its last record.
const (
	// titleLag is how long an agent may take to mark its title.
	titleLag = 2 * time.Second
	// usualAnswer holds where no title can be seen.
	usualAnswer = time.Minute
)

// byTitle corrects what the records show by the title of the session's pane, as an adapter's state.titles says.
func byTitle(titles *adapter.Titles, seen agent.Seen) status.Status {
	recorded := seen.Recorded
	if titles == nil || seen.IsScripted {
		return recorded
	}
	if recorded.State == status.Calling && titles.Approval.Matches(seen.Title()) {
		return status.Status{State: status.Waiting, Reason: status.AwaitsPermission, Since: recorded.Since}
	}
	// A turn with a reason is that of a sub-agent, which need not show in the title.
	awaitsModel := recorded.State == status.Working && recorded.Reason == ""
	if !awaitsModel || !titles.Working.IsSet() || titles.Working.Matches(seen.Title()) {
		return recorded
	}
	believed := titleLag
	if seen.Title() == "" {
		believed = usualAnswer
	}
	if time.Since(recorded.Since) < believed {
		return recorded
	}
	return status.Status{State: status.Unknown, Reason: mayBeInterrupted, Since: recorded.Since}
}
