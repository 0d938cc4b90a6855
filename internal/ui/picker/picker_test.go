package picker

import (
	"os"
	"testing"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/repo"
)

// TestMain lets the test binary stand in for ours, which is run again to become fzf.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == Subcommand {
		err := Main(os.Args[2:])
		if err != nil {
			os.Exit(int(exit.From(err).Status))
		}
		return
	}
	m.Run()
}

func TestARowFromAnOlderQueryIsNotAccepted(t *testing.T) {
	s := &session.Session{
		Agent: "omp", ID: "hidden-1234", ShortID: "1234", Title: "Fix the build", Roots: []*roots.Root{{}},
	}
	const tooNarrowForTheTitle = 22
	items := (&Picker{Colour: true}).items([]session.Row{{Session: s, Place: &repo.Place{}}}, tooNarrowForTheTitle)
	for query, want := range map[string]bool{
		"": true, " ": true, "build fix": true, "hidden": true,
		"fixes": false, "!build": false, "vault": false,
	} {
		if got := matches(query, items, 0); got != want {
			t.Errorf("matches(%q) = %t", query, got)
		}
	}
}
