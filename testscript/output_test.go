package testscript

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"ompkit/internal/testkit"
)

// status N [<FILE] PROGRAM ARGS... is exec for a program that must end with status N.
// Its stdin is FILE or /dev/null, where exec's would be an empty list of candidates.
func cmdStatus(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) >= 2, "status N [<file] program args...")
	stdin := os.DevNull
	argv := args[1:]
	if file, ok := strings.CutPrefix(argv[0], "<"); ok {
		stdin = file
		argv = argv[1:]
		// The file must exist, or the shell's own status would pass for the program's.
		_, err := os.Stat(ts.MkAbs(stdin))
		ts.Check(err)
	}
	got := 0
	err := ts.Exec("/bin/sh", append([]string{"-c", `exec "$@" <"$0"`, stdin}, argv...)...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		got = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
	refuseLeak(ts, ts.ReadFile("stdout")+ts.ReadFile("stderr"))
}

// refuseLeak fails the script if the output has conversation text or the trace of a crash.
func refuseLeak(ts *testscript.TestScript, output string) {
	if strings.Contains(output, testkit.Canary) {
		ts.Fatalf("conversation text is in the output")
	}
	if strings.Contains(output, "goroutine ") {
		ts.Fatalf("the program crashed: %q", output)
	}
}

// fields KEY... replaces the JSON Lines on stdout with those values, a line for
// each object, and with $HOME as "~".
func cmdFields(ts *testscript.TestScript, neg bool, keys []string) {
	usage(ts, !neg && len(keys) > 0, "fields key...")
	input := ts.ReadFile("stdout")
	stderr := ts.ReadFile("stderr")
	fmt.Fprint(ts.Stderr(), stderr)
	for line := range strings.Lines(input) {
		if !json.Valid([]byte(line)) || !utf8.ValidString(line) {
			ts.Fatalf("not JSON: %q", line)
		}
		var values []string
		for i, value := range gjson.GetMany(line, keys...) {
			switch {
			case !value.Exists():
				ts.Fatalf("no %s in %s", keys[i], line)
			case value.Type == gjson.String:
				values = append(values, value.Str)
			default:
				values = append(values, value.Raw)
			}
		}
		fmt.Fprintln(ts.Stdout(), strings.ReplaceAll(strings.Join(values, " "), ts.Getenv("HOME"), "~"))
	}
}

// setenv NAME REGEXP sets a variable to what the pattern's group matches on stdout.
func cmdSetenv(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 2, "setenv name regexp")
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) != 2 {
		ts.Fatalf("no match for %#q on stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// await PROGRAM ARGS... runs a program until it succeeds.
func cmdAwait(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) > 0, "await program args...")
	succeeds := func() bool { return ts.Exec(args[0], args[1:]...) == nil }
	if !testkit.Await(patience, succeeds) {
		ts.Fatalf("it never succeeded")
	}
}

// awaitMatch reports whether a program's output comes to match before the program ends or patience runs out.
func awaitMatch(pattern *regexp.Regexp, output func() string, ended func() bool) bool {
	var matched bool
	testkit.Await(patience, func() bool {
		// The end is asked about first, so that the output of a program that has ended is complete.
		hadEnded := ended()
		matched = pattern.MatchString(output())
		return matched || hadEnded
	})
	return matched
}
