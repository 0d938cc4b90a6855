package picker

import (
	"testing"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/repo"
)

func TestAQueryHasFzfsSyntaxAndIsExact(t *testing.T) {
	s := &session.Session{
		Agent: "omp", ID: "hidden-1234", ShortID: "1234", Title: "Fix the café\x1b[31m", Roots: []*roots.Root{{}},
		Recorded: session.Recorded[string]{Cwd: "/src/shop", Branch: "feat/pay"},
	}
	text := new(Picker).filterText(session.Row{Session: s, Place: &repo.Place{}})
	for query, want := range map[string]bool{
		"café fix": true, "cafe": true, "hidden": true, "omp:1234": true, "feat/pay": true, "src/shop": true,
		"nothing | fix": true, "!other": true, "--help": false,
		"fixes": false, "FIX": false, "fx": false, "!fix": false, "vault": false,
	} {
		if got := matching(query, []string{text})[text]; got != want {
			t.Errorf("%q finds it: %t", query, got)
		}
	}
}
