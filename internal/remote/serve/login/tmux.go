package login

import (
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"strings"

	"ompkit/internal/sys/process"
)

// inPane is how a shell tells that it is in a pane already. No server can listen at that socket.
var inPane = variables{"TMUX": "/dev/null/none,0,0", "TMUX_PANE": "%0", "TERM": "screen", "TERM_PROGRAM": "tmux"}

// tmuxDir is the variable that says where tmux looks for its server.
const tmuxDir = "TMUX_TMPDIR"

// askInPane asks as a pane's shell would be, for start-up files that hand over to tmux, which fails without a terminal.
// A pane inherits what tmux was started with, so that is found out first. It returns errEnded if they start no tmux.
func askInPane(ctx context.Context, lent variables, daemons Daemons) (*report, error) {
	endOrphans(0, EndDaemons) // No variable leads to what the failed run has started.
	inherited, err := environmentOfTmux(ctx, changed(parse(os.Environ()), lent), daemons)
	if err != nil {
		return nil, err
	}
	maps.Copy(lent, inPane)
	return ask(ctx, changed(inherited, inPane), daemons)
}

// environmentOfTmux runs the start-up files with a socket in the place of tmux's server, and returns the variables
// of the last client that asks there for a session.
func environmentOfTmux(ctx context.Context, env variables, daemons Daemons) (variables, error) {
	dir, err := os.MkdirTemp("/tmp", "ompkit") // TMPDIR may be too long for the path of a socket.
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	server, err := listenAsTmux(dir)
	if err != nil {
		return nil, err
	}
	ofLastClient := make(chan []string)
	go func() { ofLastClient <- noteClients(server) }()

	own := variables{tmuxDir: env[tmuxDir], "SHLVL": ""}
	env[tmuxDir] = dir
	_, err = ask(ctx, env, daemons)
	server.Close()
	entries := <-ofLastClient
	if len(entries) > 0 {
		return changed(parse(entries), own), nil
	}
	if err == nil { // The files have behaved in another way this time, so nothing is known.
		err = errEnded
	}
	return nil, err
}

func listenAsTmux(dir string) (*net.UnixListener, error) {
	sockets := filepath.Join(dir, fmt.Sprint("tmux-", os.Getuid()))
	if err := os.Mkdir(sockets, 0o700); err != nil {
		return nil, err
	}
	return net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: filepath.Join(sockets, "default")})
}

// noteClients hangs up on each client until the server is closed, and returns the environment of the last one
// that wanted a session.
func noteClients(server *net.UnixListener) (entries []string) {
	for {
		client, err := server.AcceptUnix()
		if err != nil {
			return entries
		}
		peer, _ := process.Lookup(peerOf(client))
		if wantsSession(peer.Args()) {
			entries = process.Environment(peer.PID)
		}
		client.Close()
	}
}

// wantsSession reports whether tmux's arguments attach to a session or start one, as opposed to a query such as "ls".
func wantsSession(args []string) bool {
	for i := 0; i < len(args); i++ {
		word := args[i]
		switch {
		case !strings.HasPrefix(word, "-"):
			isMeant := func(command string) bool { return strings.HasPrefix(command, word) } // tmux takes any prefix.
			return isMeant("attach-session") || isMeant("new-session")
		case strings.HasSuffix(word, "f"), strings.HasSuffix(word, "T"), strings.HasSuffix(word, "L"):
			i++ // The next word is the flag's value.
		}
	}
	return true
}

// peerOf returns the process at the other end of a connection, or 0.
func peerOf(client *net.UnixConn) (pid int) {
	raw, err := client.SyscallConn()
	if err == nil {
		_ = raw.Control(func(socket uintptr) { pid = peerPID(int(socket)) }) // Only a closed one fails.
	}
	return pid
}
