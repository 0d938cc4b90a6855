// Package tmux finds the pane that a process is on, and the command that leads there. It never reads a pane's content.
package tmux

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"ompkit/internal/sys/child"
	"ompkit/internal/sys/process"
)

const program = "tmux"

// Pane is one terminal of a tmux server.
type Pane struct {
	// Socket is the path of the server's socket, within which alone ID means anything.
	Socket string
	// ID is such as "%4", and stays the same when the pane's window is moved or its session renamed.
	ID string
	// Label is such as "main:4".
	Label string
}

// Panes has what each server has said. It asks a server only once, and its zero value has asked none.
// It is safe for concurrent use.
type Panes struct {
	mu       sync.Mutex
	bySocket map[string]map[string]listed
}

type listed struct {
	Pane
	title string
}

// Of returns the pane whose terminal a process reads, and that pane's title, or nil if there is none.
//
// A process's variables only say which server to ask. They prove nothing, since a daemon carries them anywhere.
func (p *Panes) Of(pid int, terminal string) (pane *Pane, title string) {
	if terminal == "" {
		return nil, ""
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// No two live panes have one terminal, so a server that has been asked for another process may do.
	for _, known := range p.bySocket {
		if found, isThere := known[terminal]; isThere {
			return &found.Pane, found.title
		}
	}
	socket := serverOf(pid, terminal)
	if socket == "" {
		return nil, ""
	}
	if p.bySocket == nil {
		p.bySocket = map[string]map[string]listed{}
	}
	if p.bySocket[socket] == nil {
		p.bySocket[socket] = list(socket)
	}
	if found, isThere := p.bySocket[socket][terminal]; isThere {
		return &found.Pane, found.title
	}
	return nil, ""
}

// Changed asks the same servers again, and reports whether any now says something else.
func (p *Panes) Changed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for socket, before := range p.bySocket {
		if !maps.Equal(before, list(socket)) {
			return true
		}
	}
	return false
}

// serverOf returns the socket that a process or an ancestor on its terminal was told of, since "env -i" clears that.
func serverOf(pid int, terminal string) string {
	for {
		if socket := socketIn(process.Variable(pid, "TMUX")); socket != "" {
			return socket
		}
		info, _ := process.Lookup(pid)
		pid = info.Parent
		if pid == 0 || process.TerminalOf(pid) != terminal {
			return ""
		}
	}
}

// socketIn returns the socket in a value of TMUX, which is "SOCKET,PID,SESSION".
func socketIn(variable string) string {
	parts := strings.Split(variable, ",")
	socket := strings.Join(parts[:max(len(parts)-2, 0)], ",")
	if !filepath.IsAbs(socket) {
		return ""
	}
	return socket
}

// list returns a server's live panes by their terminals. A dead pane's terminal may be another's by now.
func list(socket string) map[string]listed {
	const patience = time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	const format = "#{pane_dead}\t#{session_attached}\t#{pane_tty}\t#{pane_id}\t" +
		"#{session_name}:#{window_index}\t#{pane_title}"
	// Without -u, a client in the C locale prints an underscore for each tab and each character beyond ASCII.
	argv := []string{program, "-u", "-S", socket, "list-panes", "-a", "-F", format}
	output, _ := child.Ask(ctx, child.Command{Argv: argv}) // A server that does not answer proves no pane.

	byTerminal := map[string]listed{}
	for line := range strings.Lines(string(output)) {
		const dead, clients, terminal, id, label, title, count = 0, 1, 2, 3, 4, 5, 6
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", count)
		if len(fields) < count || fields[dead] != "0" || !strings.HasPrefix(fields[id], "%") {
			continue
		}
		// A window that is linked into several sessions is listed in each, and tmux prefers one that is in use.
		if _, isListed := byTerminal[fields[terminal]]; !isListed || fields[clients] != "0" {
			pane := Pane{Socket: socket, ID: fields[id], Label: fields[label]}
			byTerminal[fields[terminal]] = listed{Pane: pane, title: fields[title]}
		}
	}
	return byTerminal
}

// IsNear reports whether this process runs in the pane's own server, whose client can then simply switch to it.
func (p *Pane) IsNear() bool { return socketIn(os.Getenv("TMUX")) == p.Socket }

// Visit returns the command that shows the pane in this terminal.
func (p *Pane) Visit() child.Command {
	if p.IsNear() {
		return child.Command{Argv: []string{program, "-S", p.Socket, "switch-client", "-t", p.ID}}
	}
	return child.Command{Argv: []string{program, "-S", p.Socket, "attach-session", "-t", p.ID}}
}
