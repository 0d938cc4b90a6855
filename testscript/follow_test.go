package testscript

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"ompkit/internal/testkit"
)

// follow drives one omp-tail. After each verb but the first, stdout is its events so far, as from "events".
//
//	follow start ARGS...
//	follow wait REGEXP   until the events match
//	follow exit STATUS   until it ends by itself
//	follow stop          end it, which it must not have done yet
//	follow pause|resume  so that it finds several changes at once
func cmdFollow(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) > 0, "follow verb args...")
	verb := args[0]
	args = args[1:]
	if verb == "start" {
		stateOf(ts).follower = startFollower(ts, args)
		return
	}
	f := stateOf(ts).follower
	usage(ts, f != nil, "follow start, then follow "+verb)
	ok := !f.ended()
	switch verb {
	case "wait":
		usage(ts, len(args) == 1, "follow wait regexp")
		ok = f.awaitEvents(regexp.MustCompile("(?m)" + args[0]))
	case "exit":
		ok = testkit.Await(patience, f.ended) && f.cmd.ProcessState.ExitCode() == number(ts, args[0])
	case "stop":
		ok = f.stop()
	case "pause":
		ts.Check(f.cmd.Process.Signal(syscall.SIGSTOP))
		ok = testkit.Await(patience, f.paused)
	case "resume":
		ts.Check(f.cmd.Process.Signal(syscall.SIGCONT))
	default:
		ts.Fatalf("unknown verb %q", verb)
	}
	fmt.Fprint(ts.Stdout(), summarize(f.stdout.String()))
	fmt.Fprint(ts.Stderr(), f.stderr.String())
	if !ok {
		ts.Fatalf("the follower did not do that; ended: %t", f.ended())
	}
}

// follower is an omp-tail that runs while the script goes on.
type follower struct {
	cmd            *exec.Cmd
	done           chan struct{}
	stdout, stderr lockedBuffer
}

func startFollower(ts *testscript.TestScript, args []string) *follower {
	f := &follower{done: make(chan struct{})}
	f.cmd = command(ts, slices.Concat([]string{"omp-tail"}, strings.Fields(ts.Getenv("WAKING")), args))
	f.cmd.Stdout = &f.stdout
	f.cmd.Stderr = &f.stderr
	ts.Check(f.cmd.Start())
	go func() {
		defer close(f.done)
		_ = f.cmd.Wait()
	}()
	ts.Defer(func() {
		_ = f.cmd.Process.Kill()
		<-f.done
	})
	return f
}

func (f *follower) ended() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

// awaitEvents reports whether the events come to match before the follower ends or patience runs out.
func (f *follower) awaitEvents(pattern *regexp.Regexp) bool {
	return awaitMatch(pattern, func() string { return summarize(f.stdout.String()) }, f.ended)
}

// stop reports whether the follower was still running, and then ended on SIGTERM without a message.
func (f *follower) stop() bool {
	if f.ended() {
		return false
	}
	if err := f.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		return false
	}
	return testkit.Await(patience, f.ended) && f.stderr.String() == ""
}

func (f *follower) paused() bool {
	state, _ := exec.Command("ps", "-o", "state=", "-p", fmt.Sprint(f.cmd.Process.Pid)).Output()
	return bytes.Contains(state, []byte("T"))
}

// lockedBuffer can be read while another goroutine writes to it.
type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// events replaces the JSON Lines on stdout with a line for each event: the text
// of a prompt, and "kind/type text" of anything else.
func cmdEvents(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 0, "events")
	stdout := ts.ReadFile("stdout")
	stderr := ts.ReadFile("stderr")
	fmt.Fprint(ts.Stdout(), summarize(stdout))
	fmt.Fprint(ts.Stderr(), stderr)
}

// summarize returns a line for each event. It leaves out a last one that is still being written.
func summarize(output string) string {
	wholeLines := output[:strings.LastIndexByte(output, '\n')+1]
	var summary strings.Builder
	for line := range strings.Lines(wholeLines) {
		event := gjson.Parse(line)
		if kind := event.Get("kind").Str; kind != "user" {
			fmt.Fprintf(&summary, "%s/%s ", kind, event.Get("type").Str)
		}
		fmt.Fprintf(&summary, "%.500s\n", strings.ReplaceAll(event.Get("text").Str, "\n", " "))
	}
	return summary.String()
}

// say FILE TEXT... appends a prompt for each text, in one write, as the last "session" would have it.
// With a last word of "...", the last record is cut inside its text, and a first word of "..." is its rest.
func cmdSay(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) >= 2, "say file [...] text... [...]")
	s := stateOf(ts)
	var data []byte
	for i, text := range args[1:] {
		switch {
		case text != "...":
			data = append(data, s.session.Prompt(unescape(ts, text))...)
		case i == 0:
			data = s.unsaid
		default:
			// The cut comes one byte into the text's last character, so that it splits one of several bytes.
			previous := args[i]
			_, size := utf8.DecodeLastRuneInString(previous)
			cut := bytes.LastIndex(data, []byte(previous+`"`)) + len(previous) - size + 1
			s.unsaid = data[cut:]
			data = data[:cut]
		}
	}
	ts.Check(testkit.Append(ts.MkAbs(args[0]), data))
}

// mark NAME FILE sets a variable to the history_base that would continue a Codex file from its present end.
func cmdMark(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 2, "mark name file")
	name := strings.TrimSuffix(args[1], ".jsonl")
	lastID := name[len(name)-len("00000000-0000-0000-0000-000000000000"):]
	ts.Setenv(args[0], fmt.Sprintf("%s:%d", lastID, len(ts.ReadFile(args[1]))))
}

// replace [-in-place] FILE [REGEXP TEXT]... edits a file, by renaming a new one over it or else in its own inode.
func cmdReplace(ts *testscript.TestScript, neg bool, args []string) {
	inPlace := len(args) > 0 && args[0] == "-in-place"
	if inPlace {
		args = args[1:]
	}
	usage(ts, !neg && len(args)%2 == 1, "replace [-in-place] file [regexp text]...")
	path := ts.MkAbs(args[0])
	content := ts.ReadFile(args[0])
	for edit := range slices.Chunk(args[1:], 2) {
		pattern := regexp.MustCompile(edit[0])
		if !pattern.MatchString(content) {
			ts.Fatalf("no match for %#q", edit[0])
		}
		content = pattern.ReplaceAllString(content, unescape(ts, edit[1]))
	}
	if inPlace {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		ts.Check(err)
		defer file.Close()
		_, err = file.WriteString(content)
		ts.Check(err)
		ts.Check(file.Truncate(int64(len(content))))
		return
	}
	temporary := filepath.Join(filepath.Dir(path), ".replacement.tmp")
	ts.Check(os.WriteFile(temporary, []byte(content), 0o666))
	ts.Check(os.Rename(temporary, path))
}
