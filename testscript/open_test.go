package testscript

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"

	"ompkit/internal/testkit"
)

// hold WHERE [AGENT ID] [-- ARGS...] has a stand-in keep the last "session" open, or else one that has no file.
// It sets $PID. WHERE is "nowhere", "terminal", or a tmux session, in which it gets a window and sets $PANE.
func cmdHold(ts *testscript.TestScript, neg bool, args []string) {
	var own []string
	if at := slices.Index(args, "--"); at >= 0 {
		own = args[at+1:]
		args = args[:at]
	}
	usage(ts, !neg && (len(args) == 1 || len(args) == 3), "hold where [agent id] [-- args...]")
	s := stateOf(ts).session
	if len(args) == 3 {
		s = testkit.Session{Agent: args[1], ID: args[2], Cwd: ts.MkAbs("."), Start: time.Now()}
	}
	dir, err := os.MkdirTemp(ts.Getenv("TMPDIR"), "hold")
	ts.Check(err)
	ready := filepath.Join(dir, "pid")
	standIn := filepath.Join(ts.Getenv("TESTDATA"), "bin", s.Agent)
	argv := s.Holding(standIn, homeOf(ts, s.Agent), ready, own...)
	argv = append(strings.Fields(ts.Getenv("THERE")), argv...)

	switch args[0] {
	case "nowhere":
		cmd := command(ts, argv)
		ts.Check(cmd.Start())
		ts.Defer(func() {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		})
	case "terminal":
		terminal, err := testkit.StartTerminal(command(ts, argv), 80, 24, "")
		ts.Check(err)
		ts.Defer(terminal.Close)
	default:
		ts.Check(ts.Exec("tmux", append([]string{"new-window", "-dPF#{pane_id}", "-t", args[0] + ":"}, argv...)...))
		ts.Setenv("PANE", strings.TrimSpace(ts.ReadFile("stdout")))
	}
	ts.Setenv("PID", awaitLine(ts, ready))
}

func homeOf(ts *testscript.TestScript, agent string) string {
	return filepath.Join(ts.Getenv("HOME"), defaultHomes[agent])
}

func awaitLine(ts *testscript.TestScript, path string) string {
	var text []byte
	isWritten := func() bool {
		text, _ = os.ReadFile(path)
		return bytes.HasSuffix(text, []byte("\n"))
	}
	if !testkit.Await(patience, isWritten) {
		ts.Fatalf("the stand-in never got ready")
	}
	return strings.TrimSpace(string(text))
}

// step AGENT FILE STEP... appends the records of some steps of a turn, as testkit.Steps names them.
func cmdStep(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) > 2, "step agent file step...")
	records, err := testkit.Steps(args[0], args[2:]...)
	ts.Check(err)
	ts.Check(testkit.Append(ts.MkAbs(args[1]), records))
}

// tell PID STATUS [REASON] has a Claude that "hold" has started note its status.
func cmdTell(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && (len(args) == 2 || len(args) == 3), "tell pid status [reason]")
	ts.Check(testkit.Tell(homeOf(ts, "claude"), number(ts, args[0]), args[1], strings.Join(args[2:], "")))
}

// signal NAME PID sends a signal, such as KILL, to a process that the script has started.
func cmdSignal(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 2 && unix.SignalNum("SIG"+args[0]) != 0, "signal name pid")
	ts.Check(unix.Kill(number(ts, args[1]), unix.SignalNum("SIG"+args[0])))
}

// shows LINE... waits until code ps gives exactly those lines of "id state reason", and makes its rows stdout.
func cmdShows(ts *testscript.TestScript, neg bool, wanted []string) {
	usage(ts, !neg, "shows line...")
	template := command(ts, []string{"code", "ps"})
	var got []string
	agrees := func() bool {
		cmd := exec.Command(template.Path, template.Args[1:]...)
		cmd.Env = template.Env
		cmd.Dir = template.Dir
		output, err := cmd.CombinedOutput()
		ts.Check(err)
		refuseLeak(ts, string(output))
		got = nil
		for line := range strings.Lines(string(output)) {
			values := gjson.GetMany(line, "id", "state", "reason")
			got = append(got, strings.TrimSpace(cmp.Or(values[0].Str, "null")+" "+values[1].Str+" "+values[2].Str))
		}
		if slices.Equal(got, wanted) {
			fmt.Fprint(ts.Stdout(), string(output))
		}
		return slices.Equal(got, wanted)
	}
	if !testkit.Await(patience, agrees) {
		ts.Fatalf("code ps shows %q", got)
	}
}
