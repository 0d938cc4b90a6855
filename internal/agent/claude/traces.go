package claude

import (
	"fmt"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// Traces returns the status files whose process has gone. Claude removes its own unless it is killed outright.
func (a Agent) Traces(set *roots.Set) (traces []agent.Trace) {
	for home, files := range a.statusFiles(set) {
		for _, file := range files {
			if file.life.Running == session.No && file.isOnTerminal && session.ValidID(file.session) {
				trace := agent.Trace{Root: set.AtHome(Name, home), ID: file.session, Left: file.told.Since}
				trace.Mark = fmt.Sprint(file.pid, " ", file.told.Since.UnixMilli())
				traces = append(traces, trace)
			}
		}
	}
	return traces
}
