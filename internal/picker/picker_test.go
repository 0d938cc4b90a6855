package picker

import (
	"os"
	"strings"
	"testing"

	"ompkit/internal/exit"
	"ompkit/internal/repo"
	"ompkit/internal/roots"
	"ompkit/internal/session"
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
		g.shown.Store(true)
		var got []byte
		for read := range strings.SplitSeq(test.reads, "|") {
			got = append(got, g.filter([]byte(read))...)
		}
		if string(got) != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
	if got := new(guard).filter([]byte("\r")); len(got) > 0 {
		t.Errorf("%q got through before there was a list", got)
	}
}

func TestARowFromAnOlderQueryIsNotAccepted(t *testing.T) {
	s := &session.Session{Provider: "omp", ID: "hidden-1234", ShortID: "1234", Title: "Fix the build", Roots: []*roots.Root{{}}}
	item := Picker{Colour: true}.items([]session.Row{{Session: s, Place: &repo.Place{}}}, 80)[0]
	for query, want := range map[string]bool{"": true, " ": true, "build fix": true, "hidden": true, "fixes": false, "!build": false, "vault": false} {
		if got := matches(query, item); got != want {
			t.Errorf("matches(%q) = %t", query, got)
		}
	}
}
