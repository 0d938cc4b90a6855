package remote

import (
	"cmp"
	"strconv"

	"ompkit/internal/board"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
)

// Code returns the command that runs code on the machine, in a directory there that may be "".
// Nothing goes with it but its arguments.
func (p *Peer) Code(withTerminal bool, dir string, args ...string) child.Command {
	args = append([]string{protocol.CodeFlag, p.Name, dir}, args...)
	return p.host.Foreground(withTerminal, protocol.Program, args...)
}

// Join returns the command that leads to one of the machine's open sessions, wherever that is by then.
func (p *Peer) Join(e *board.Entry) child.Command {
	return p.Code(true, "", protocol.JoinCommand, e.Agent, e.ID, strconv.Itoa(e.Process.PID))
}

// Naming returns the arguments that name exactly one of its sessions to a machine's own code.
func (p *Peer) Naming(s *session.Session) []string {
	naming := []string{cmp.Or(s.Path, s.Agent+":"+s.ID)}
	scope := p.group.scope
	if scope.SessionDir != "" {
		naming = append(naming, "--session-dir="+scope.SessionDir)
		if scope.Profile != "" {
			naming = append(naming, "--profile="+scope.Profile)
		}
		return naming
	}
	naming = append(naming, "--root="+s.Root().Dir)
	if s.Root().Profile != "" {
		naming = append(naming, "--profile="+s.Root().Profile)
	}
	return naming
}
