//go:build realagents

package testscript

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"ompkit/internal/testkit"
)

// board checks "code ps" against what the script knows to be so.
//
//	board watch                             start "code ps --watch", which runs until the script ends
//	board shows STATE [KEY=VALUE...] [and STATE [KEY=VALUE...]]...
//	board shows nothing
//	board settles STATE [KEY=VALUE...]      as "shows", after a step in which the agent truly passes through states
//
// "shows" waits until both the watch and a new "code ps" have those rows and no other, and makes the latter stdout.
// It fails if, since the last "shows", the watch has passed through a state that calls the user, or has given the
// canary. So a script must name each such state that is true.
func cmdBoard(ts *testscript.TestScript, neg bool, args []string) {
	b := ts.Value(boardKey{}).(*board)
	if !neg && slices.Equal(args, []string{"watch"}) {
		b.watch(ts)
		return
	}
	isCheck := len(args) > 1 && (args[0] == "shows" || args[0] == "settles")
	usage(ts, !neg && isCheck && b.env != nil, "board watch, then board shows rows...")
	changes := b.await(ts, parseRows(args[1:]))
	alarm := falseAlarm(changes[:b.judged], changes[b.judged:])
	if alarm != "" && args[0] == "shows" {
		ts.Fatalf("the watch passed through %s", brief(alarm))
	}
	b.judged = len(changes)
}

// alarms are the states for which a user would leave other work, and at which "code wait" returns.
var alarms = []string{"waiting", "idle", "failed"}

type boardKey struct{}

type board struct {
	env []string
	// changes is the output of the watch.
	changes lockedBuffer
	// judged is how many lines of that an earlier "shows" has accounted for.
	judged int
}

func (b *board) watch(ts *testscript.TestScript) {
	watch := command(ts, []string{"code", "ps", "--watch"})
	watch.Stdout = &b.changes
	watch.Stderr = &b.changes
	ts.Check(watch.Start())
	ts.Defer(func() {
		_ = watch.Process.Kill()
		_ = watch.Wait()
	})
	b.env = watch.Env
}

// await returns the lines of the watch, once that and a listing both have the rows.
func (b *board) await(ts *testscript.TestScript, wanted []wantedRow) (changes []string) {
	agree := func() bool {
		changes = wholeLines(b.changes.String())
		return fit(wanted, stillOpen(changes)) && fit(wanted, wholeLines(b.list(ts)))
	}
	agreed := testkit.Await(patience, agree)
	listing := b.list(ts)
	fmt.Fprint(ts.Stdout(), listing)
	for _, line := range changes[b.judged:] {
		ts.Logf("watch: %s", brief(line))
	}
	refuseLeak(ts, b.changes.String())
	if !agreed {
		ts.Fatalf("the watch and the listing never both had those rows")
	}
	return changes
}

// list returns what "code ps" prints. It keeps out of the script's log, since it is polled.
func (b *board) list(ts *testscript.TestScript) string {
	list := exec.Command("env", "code", "ps")
	list.Dir = ts.MkAbs(".")
	list.Env = b.env
	output, err := list.CombinedOutput()
	if err != nil {
		ts.Fatalf("code ps: %v: %s", err, output)
	}
	refuseLeak(ts, string(output))
	return string(output)
}

// wholeLines leaves out a last line that is still being written.
func wholeLines(text string) []string {
	lines := strings.Split(text, "\n")
	return lines[:len(lines)-1]
}

// brief returns what a failure's reader needs of a line. One that is not a row, such as a warning, stays whole.
func brief(line string) string {
	if !gjson.Valid(line) {
		return line
	}
	return gjson.Get(line, "[state,reason,id,pid,pane,since]").Raw
}

// subject names what a row is about: its session, or its process if that has none.
func subject(row string) string { return cmp.Or(gjson.Get(row, "id").Str, gjson.Get(row, "pid").Raw) }

func stateIn(row string) string { return gjson.Get(row, "state").Str }

// latest returns the last of the lines about each subject.
func latest(changes []string) map[string]string {
	rows := map[string]string{}
	for _, line := range changes {
		rows[subject(line)] = line
	}
	return rows
}

func stillOpen(changes []string) []string {
	rows := slices.Collect(maps.Values(latest(changes)))
	return slices.DeleteFunc(rows, func(row string) bool { return stateIn(row) == "closed" })
}

// falseAlarm returns a line with which a subject, after the earlier changes, entered an alarm that it then left.
func falseAlarm(earlier, changes []string) string {
	rows := latest(earlier)
	entered := map[string]string{}
	for _, line := range changes {
		about := subject(line)
		if stateIn(line) == stateIn(rows[about]) {
			continue
		}
		if slices.Contains(alarms, stateIn(entered[about])) {
			return entered[about]
		}
		entered[about] = line
		rows[about] = line
	}
	return ""
}

// wantedRow has the values that some keys of a row must have.
type wantedRow map[string]string

func parseRows(words []string) []wantedRow {
	var rows []wantedRow
	for _, word := range words {
		key, value, isPair := strings.Cut(word, "=")
		switch {
		case isPair:
			rows[len(rows)-1][key] = value
		case word != "and" && word != "nothing":
			rows = append(rows, wantedRow{"state": word})
		}
	}
	return rows
}

func (w wantedRow) fits(row string) bool {
	for key, wanted := range w {
		value := gjson.Get(row, key)
		if !value.Exists() || cmp.Or(value.Str, value.Raw) != wanted {
			return false
		}
	}
	return true
}

// fit reports whether each wanted row has a row of its own, with none left over.
func fit(wanted []wantedRow, rows []string) bool {
	if len(wanted) == 0 {
		return len(rows) == 0
	}
	for i, row := range rows {
		others := slices.Concat(rows[:i], rows[i+1:])
		if wanted[0].fits(row) && fit(wanted[1:], others) {
			return true
		}
	}
	return false
}
