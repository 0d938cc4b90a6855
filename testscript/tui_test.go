package testscript

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"

	"ompkit/internal/testkit"
	"ompkit/internal/ui/screen"
)

// tui drives one program in a terminal. Keys may use Go's escapes.
//
//	tui start COLSxROWS [-ahead=KEYS] PROGRAM ARGS...
//	tui send KEYS        type them in one burst
//	tui press KEYS       the same, once a person could have seen the screen; a launch takes that
//	tui hold KEY         hold it down for a second, so that it repeats after half of that
//	tui wait REGEXP      until the screen matches, which then is stdout
//	tui resize COLSxROWS
//	tui signal NAME      send that, such as TERM, to the program alone
//	tui exit STATUS      until it ends, with the terminal restored; the screen is stdout
//	tui raw              all that it wrote is stdout
func cmdTUI(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) > 0, "tui verb args...")
	verb := args[0]
	args = args[1:]
	if verb == "start" {
		startTUI(ts, args)
		return
	}
	terminal := stateOf(ts).terminal
	usage(ts, terminal != nil, "tui start, then tui "+verb)
	atRest := func() bool { return terminal.Quiet() > screen.ReactionTime }
	require := func(ok bool, what string) {
		fmt.Fprint(ts.Stdout(), terminal.Screen())
		refuseLeak(ts, terminal.Raw())
		if !ok {
			ts.Fatalf("%s", what)
		}
	}

	switch verb {
	case "send":
		ts.Check(terminal.Send(unescape(ts, strings.Join(args, ""))))
	case "wait":
		usage(ts, len(args) == 1, "tui wait regexp")
		pattern := regexp.MustCompile("(?m)" + args[0])
		require(awaitMatch(pattern, terminal.Screen, terminal.Ended), "the screen never matched")
	case "press":
		require(testkit.Await(patience, atRest), "the screen never came to rest")
		ts.Check(terminal.Send(unescape(ts, strings.Join(args, ""))))
	case "hold":
		require(testkit.Await(patience, atRest), "the screen never came to rest")
		ts.Check(terminal.Hold(unescape(ts, args[0])))
	case "resize":
		ts.Check(terminal.Resize(size(ts, args[0])))
	case "signal":
		signal := unix.SignalNum("SIG" + args[0])
		usage(ts, signal != 0, "tui signal name, such as TERM")
		ts.Check(terminal.Signal(signal))
	case "exit":
		testkit.Await(patience, terminal.Ended)
		status, ended := terminal.Status()
		require(ended && status == number(ts, args[0]), fmt.Sprintf("ended %t with status %d", ended, status))
		ts.Check(terminal.Restored())
	case "raw":
		fmt.Fprint(ts.Stdout(), terminal.Raw())
		refuseLeak(ts, terminal.Raw())
	default:
		ts.Fatalf("unknown verb %q", verb)
	}
}

func startTUI(ts *testscript.TestScript, args []string) {
	usage(ts, len(args) >= 2, "tui start COLSxROWS [-ahead=keys] program args...")
	columns, rows := size(ts, args[0])
	argv := args[1:]
	typed := ""
	if keys, ok := strings.CutPrefix(argv[0], "-ahead="); ok {
		argv = argv[1:]
		typed = unescape(ts, keys)
	}
	terminal, err := testkit.StartTerminal(command(ts, argv), columns, rows, typed)
	ts.Check(err)
	ts.Defer(terminal.Close)
	stateOf(ts).terminal = terminal
}

// command returns a program to run as exec would, for those that must stay under the script's control.
func command(ts *testscript.TestScript, argv []string) *exec.Cmd {
	// The environment is read from a child, since testscript does not hand it out.
	ts.Check(ts.Exec("env", "-0"))
	cmd := exec.Command("env", argv...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env = strings.Split(strings.TrimSuffix(ts.ReadFile("stdout"), "\x00"), "\x00")
	return cmd
}

func size(ts *testscript.TestScript, text string) (columns, rows int) {
	width, height, _ := strings.Cut(text, "x")
	return number(ts, width), number(ts, height)
}
