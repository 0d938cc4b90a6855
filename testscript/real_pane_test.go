//go:build realagents

package testscript

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/internal/testkit"
)

// pane drives shells in tmux servers of the script's own, as a user who starts agents by hand would.
// All verbs but the first three act on the pane that was last opened, found or used.
//
//	pane open NAME SERVER   start a shell in a new session of that name, and use it
//	pane find NAME REGEXP   wait for a pane that shows that in the server of private-tmux, and use it
//	pane use NAME           set $PANE to its ID, and $SOCKET to its server's
//	pane run COMMAND        wipe the screen, so that nothing old can match, and enter that in the shell
//	pane type TEXT          enter a line in an agent
//	pane keys KEY...        press keys, by tmux's names for them
//	pane answer REGEXP KEY  press that key until the dialog that matches is gone
//	pane wait REGEXP        until the screen matches, which then is stdout
//	pane title REGEXP       until the title matches
//	pane job                set $PID to the process that the shell has in the foreground
//	pane quit TEXT          enter the line that ends an agent, and wait until the shell has no job
func cmdPane(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) > 0, "pane verb args...")
	all := ts.Value(panesKey{}).(*panes)
	verb := args[0]
	args = args[1:]
	switch {
	case verb == "open" && len(args) == 2:
		all.open(ts, args[0], args[1])
		all.use(ts, args[0])
	case verb == "find" && len(args) == 2:
		all.find(ts, args[0], args[1])
		all.use(ts, args[0])
	case verb == "use" && len(args) == 1:
		all.use(ts, args[0])
	case verb == "run" && len(args) == 1:
		all.current.tmux(ts, "send-keys", "-R")
		all.current.tmux(ts, "send-keys", args[0], "Enter")
	case verb == "type" && len(args) == 1:
		all.current.enter(ts, args[0])
	case verb == "keys" && len(args) > 0:
		all.current.tmux(ts, "send-keys", args...)
	case verb == "answer" && len(args) == 2:
		all.current.answer(ts, args[0], args[1])
	case verb == "wait" && len(args) == 1:
		all.current.await(ts, args[0], func() string { return all.current.screen(ts) })
	case verb == "title" && len(args) == 1:
		all.current.await(ts, args[0], func() string { return all.current.format(ts, "#{pane_title}") })
	case verb == "job" && len(args) == 0:
		ts.Setenv("PID", all.current.job(ts))
	case verb == "quit" && len(args) == 1:
		all.current.quit(ts, args[0])
	default:
		ts.Fatalf("unknown verb %q, or the wrong number of arguments for it", verb)
	}
}

type panesKey struct{}

// panes are those that one script has opened.
type panes struct {
	// dir has the servers' sockets.
	dir     string
	byName  map[string]pane
	current pane
}

type pane struct{ socket, id string }

func (all *panes) open(ts *testscript.TestScript, name, server string) {
	if all.dir == "" {
		dir, err := os.MkdirTemp("", "tmux") // Below $HOME, the path would be too long for a socket.
		ts.Check(err)
		ts.Defer(func() { os.RemoveAll(dir) })
		all.dir = dir
	}
	socket := filepath.Join(all.dir, server)
	ts.Check(ts.Exec("tmux", "-S", socket, "-f", os.DevNull,
		"new-session", "-d", "-s", name, "-x", "140", "-y", "50", "-P", "-F", "#{pane_id}", "bash", "--norc"))
	ts.Defer(func() {
		_ = exec.Command("tmux", "-S", socket, "kill-server").Run() // Another pane may have had the same server.
	})
	all.byName[name] = pane{socket: socket, id: strings.TrimSpace(ts.ReadFile("stdout"))}
}

// find names a pane that one of our programs has opened.
func (all *panes) find(ts *testscript.TestScript, name, pattern string) {
	dir := ts.Getenv("TMUX_TMPDIR")
	usage(ts, dir != "", "private-tmux, then pane find name regexp")
	socket := filepath.Join(dir, fmt.Sprint("tmux-", os.Getuid()), "default")
	wanted := regexp.MustCompile("(?m)" + pattern)
	var screens []string
	isShown := func() bool {
		screens = nil
		ids, err := exec.Command("tmux", "-S", socket, "list-panes", "-a", "-F", "#{pane_id}").CombinedOutput()
		if err != nil {
			ts.Fatalf("tmux list-panes: %v: %s", err, ids)
		}
		for id := range strings.FieldsSeq(string(ids)) {
			candidate := pane{socket: socket, id: id}
			screen := candidate.screen(ts)
			if wanted.MatchString(screen) {
				all.byName[name] = candidate
				return true
			}
			screens = append(screens, screen)
		}
		return false
	}
	if !testkit.Await(patience, isShown) {
		ts.Fatalf("no pane ever matched; the screens are:\n%s", strings.Join(screens, "\n----\n"))
	}
}

func (all *panes) use(ts *testscript.TestScript, name string) {
	named, ok := all.byName[name]
	usage(ts, ok, "pane open name server, then pane use name")
	all.current = named
	ts.Setenv("PANE", named.id)
	ts.Setenv("SOCKET", named.socket)
}

// tmux runs a command on the pane and returns its output. It keeps out of the script's log, since it is polled.
func (p pane) tmux(ts *testscript.TestScript, verb string, args ...string) string {
	usage(ts, p.socket != "", "pane open, then the other verbs")
	argv := slices.Concat([]string{"-u", "-S", p.socket, verb, "-t", p.id}, args)
	output, err := exec.Command("tmux", argv...).CombinedOutput()
	if err != nil {
		ts.Fatalf("tmux %s: %v: %s", verb, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (p pane) screen(ts *testscript.TestScript) string { return p.tmux(ts, "capture-pane", "-p") }

func (p pane) format(ts *testscript.TestScript, format string) string {
	return p.tmux(ts, "display-message", "-p", format)
}

// enter pastes the line and waits to see it, since Codex takes an Enter that comes with fast typing for part of a text.
func (p pane) enter(ts *testscript.TestScript, line string) {
	before := p.screen(ts)
	ts.Check(exec.Command("tmux", "-S", p.socket, "set-buffer", "--", line).Run())
	p.tmux(ts, "paste-buffer", "-p")
	shown := func() bool {
		now := p.screen(ts)
		return now != before && strings.Contains(now, line)
	}
	if !testkit.Await(patience, shown) {
		ts.Fatalf("the line never showed:\n%s", p.screen(ts))
	}
	p.tmux(ts, "send-keys", "Enter")
}

// answer may have to press the key again, since Claude ignores one that comes just after a dialog has opened.
func (p pane) answer(ts *testscript.TestScript, dialog, key string) {
	p.await(ts, dialog, func() string { return p.screen(ts) })
	pattern := regexp.MustCompile(dialog)
	isGone := func() bool { return !pattern.MatchString(p.screen(ts)) }
	closes := func() bool {
		p.tmux(ts, "send-keys", key)
		return testkit.Await(time.Second, isGone)
	}
	if !testkit.Await(patience, closes) {
		ts.Fatalf("the dialog never closed")
	}
}

func (p pane) job(ts *testscript.TestScript) string {
	leader, isJob := p.foreground(ts)
	if !isJob {
		ts.Fatalf("the shell has no job")
	}
	return leader
}

func (p pane) quit(ts *testscript.TestScript, line string) {
	p.enter(ts, line)
	hasEnded := func() bool {
		_, isJob := p.foreground(ts)
		return !isJob
	}
	if !testkit.Await(patience, hasEnded) {
		ts.Fatalf("the job never ended:\n%s", p.screen(ts))
	}
}

// foreground returns the process that has the terminal, and whether that is another than the shell.
func (p pane) foreground(ts *testscript.TestScript) (leader string, isJob bool) {
	shell := p.format(ts, "#{pane_pid}")
	output, err := exec.Command("ps", "-o", "tpgid=", "-p", shell).Output()
	ts.Check(err)
	leader = strings.TrimSpace(string(output))
	return leader, leader != shell
}

// await waits until a text matches the pattern, and makes it stdout.
func (p pane) await(ts *testscript.TestScript, pattern string, text func() string) {
	matched := awaitMatch(regexp.MustCompile("(?m)"+pattern), text, func() bool { return false })
	fmt.Fprintln(ts.Stdout(), text())
	if !matched {
		ts.Fatalf("it never matched; the screen is:\n%s", p.screen(ts))
	}
}
