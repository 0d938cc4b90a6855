package testscript

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"mvdan.cc/sh/v3/syntax"

	"ompkit/internal/testkit"
	"ompkit/internal/ui/screen"
)

var (
	// fenced matches a block of commands, as its language and its text.
	fenced = regexp.MustCompile("(?ms)^```(sh|console)\n(.*?)^```")
	// prompted matches any line of a console block, and captures the command if the line has one.
	prompted = regexp.MustCompile(`(?m)^\$ (.*\n)|^.*\n`)
	// builds matches the commands that are left out here, because .ci/run and .ci/installs run them.
	builds = regexp.MustCompile(`\bgo (install|test) `)
)

// anchor returns what a link calls a heading.
func anchor(heading string) string {
	words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), "")
	return strings.ReplaceAll(words, " ", "-")
}

// document returns the text of a file, by its path in the repository. With #ANCHOR it returns only that section.
func document(ts *testscript.TestScript, name string) string {
	path, wanted, isSection := strings.Cut(name, "#")
	text, err := os.ReadFile(filepath.Join(ts.Getenv("TESTDATA"), "..", "..", path))
	ts.Check(err)
	if !isSection {
		return string(text)
	}
	for section := range strings.SplitSeq(string(text), "\n## ") {
		title, _, _ := strings.Cut(section, "\n")
		if anchor(title) == wanted {
			return section
		}
	}
	ts.Fatalf("%s has no such section", name)
	return ""
}

// excerpt FILE[#ANCHOR] LANGUAGE TARGET writes a document's first block in that language to a file.
func cmdExcerpt(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 3, "excerpt file[#anchor] language target")
	start := regexp.MustCompile("(?m)^(```+)" + args[1] + "\n((?s).*)").FindStringSubmatch(document(ts, args[0]))
	if start == nil {
		ts.Fatalf("%s has no %s block", args[0], args[1])
	}
	block, _, _ := strings.Cut(start[2], start[1]+"\n")
	target := ts.MkAbs(args[2])
	ts.Check(os.MkdirAll(filepath.Dir(target), 0o777))
	ts.Check(os.WriteFile(target, []byte(block), 0o666))
}

// documented FILE[#ANCHOR] runs each command in a document of the repository, in bash on a terminal, and makes stdout
// the commands and their screens. Each must succeed. A list gets an Enter, the board a q, and a follower a Ctrl-C.
func cmdDocumented(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 1, "documented file[#anchor]")
	bash := command(ts, []string{"bash", "-o", "pipefail", "-c"})
	ran := 0
	for _, block := range fenced.FindAllStringSubmatch(document(ts, args[0]), -1) {
		text := block[2]
		if block[1] == "console" {
			text = prompted.ReplaceAllString(text, "$1")
		}
		script, err := syntax.NewParser().Parse(strings.NewReader(text), args[0])
		ts.Check(err)
		for _, statement := range script.Stmts {
			line := text[statement.Pos().Offset():statement.End().Offset()]
			if builds.MatchString(line) {
				continue
			}
			cmd := *bash
			withBuiltBinary := strings.Replace(line, "go run ./cmd/", "", 1)
			cmd.Args = slices.Concat(bash.Args, []string{"trap : INT\n" + withBuiltBinary})
			terminal, err := testkit.StartTerminal(&cmd, 200, 60, "")
			ts.Check(err)
			ts.Defer(terminal.Close)
			fmt.Fprintln(ts.Stdout(), "$", line)
			attend(ts, terminal, line)
			fmt.Fprintln(ts.Stdout(), strings.TrimSpace(terminal.Screen()))
			ran++
		}
	}
	if ran == 0 {
		ts.Fatalf("%s has no command to run", args[0])
	}
}

// stopsAtEnd matches the flags with which omp-tail does not follow.
var stopsAtEnd = regexp.MustCompile(`--(no-follow|grep|touched|stats|format markdown)`)

// attend does what a person would until a command has ended.
func attend(ts *testscript.TestScript, terminal *testkit.Terminal, line string) {
	follows := strings.Contains(line, "omp-tail") && !stopsAtEnd.MatchString(line)
	want := 0
	ended := testkit.Await(patience, func() bool {
		shown := strings.TrimSpace(terminal.Screen())
		switch {
		case terminal.Quiet() < 2*screen.ReactionTime || shown == "":
			// A person would wait until the screen has come to rest.
		case strings.Contains(shown, "▌") && strings.Contains(line, "code ps --watch"):
			fmt.Fprintln(ts.Stdout(), shown) // The board leaves nothing on the screen.
			ts.Check(terminal.Send("q"))
		case strings.Contains(shown, "enter: "):
			ts.Check(terminal.Send("\r"))
		case strings.Contains(shown, "[code-"):
			// That is tmux's status line, and these keys detach from it.
			ts.Check(terminal.Send("\x02d"))
		case follows:
			want = 130
			ts.Check(terminal.Send("\x03"))
		}
		return terminal.Ended()
	})
	if status, _ := terminal.Status(); !ended || status != want {
		ts.Fatalf("%s\nended %t with status %d:\n%s", line, ended, status, terminal.Screen())
	}
}
