package picker

import (
	"os"
	"strings"
	"testing"
	"time"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/repo"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == Subcommand {
		if err := Main(os.Args[2:]); err != nil {
			os.Exit(int(exit.From(err).Status))
		}
		return
	}
	m.Run()
}

var opened = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

func TestGuard(t *testing.T) {
	for name, test := range map[string]struct{ reads, want string }{ // "|" parts the reads
		"pressed":                {"abc|\r", "abc\r"},
		"after a move":           {"\x1b[B\r", "\x1b[B\r"},
		"behind a query":         {"abc\r", "abc"},
		"repeated":               {"\r\r", ""},
		"behind a scope change":  {"\x12\r", "\x12"},
		"pasted lines":           {"a\r\nb\n", "ab"},
		"alone in a paste":       {"\x1b[200~a|\r|\x12|\x1b[201~", "\x1b[200~a\x1b[201~"},
		"split start of a paste": {"\x1b[20|0~|\r", "\x1b[200~"},
		"split end of a paste":   {"\x1b[200~\x1b[2|01~|\r", "\x1b[200~\x1b[201~\r"},
	} {
		var g guard
		g.shown(opened)
		var got []byte
		for read := range strings.SplitSeq(test.reads, "|") {
			got = append(got, g.filter([]byte(read), opened.Add(time.Second))...)
		}
		if string(got) != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestGuardDropsAnEnterThatIsEarlyOrHeld(t *testing.T) {
	var g guard
	passes := func(ms time.Duration) bool { return len(g.filter([]byte("\r"), opened.Add(ms*time.Millisecond))) > 0 }
	if passes(-500) {
		t.Error("it got through before there was a list")
	}
	g.shown(opened)
	for ms := time.Duration(100); ms < 1000; ms += 30 {
		if passes(ms) {
			t.Fatalf("it got through while held, at %d ms", ms)
		}
	}
	if !passes(1300) {
		t.Error("it was dropped after the key had been let go")
	}
}

func TestARowFromAnOlderQueryIsNotAccepted(t *testing.T) {
	s := &session.Session{Agent: "omp", ID: "hidden-1234", ShortID: "1234", Title: "Fix the build", Roots: []*roots.Root{{}}}
	items := (&Picker{Colour: true}).items([]session.Row{{Session: s, Place: &repo.Place{}}}, 22) // too narrow for the title
	for query, want := range map[string]bool{"": true, " ": true, "build fix": true, "hidden": true, "fixes": false, "!build": false, "vault": false} {
		if got := matches(query, items, 0); got != want {
			t.Errorf("matches(%q) = %t", query, got)
		}
	}
}
