package local

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"ompkit/internal/roots"
	"ompkit/internal/session/filter"
	"ompkit/internal/sys/environ"
	"ompkit/internal/testkit"
)

func TestASessionThatHasAgedLeavesTheListButCanStillBeLaunched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		home := t.TempDir()
		root := filepath.Join(home, ".claude")
		made := testkit.Session{Agent: "claude", ID: "aaaa", Cwd: home, Start: time.Now(), Turns: 1}
		must(made.Write(made.Path(root), root))
		anHour, err := filter.ParseMoment("1h", time.Now())
		must(err)
		m, err := Open(environ.New(home, map[string]string{"HOME": home}), roots.Selector{})
		must(err)
		m.Narrow(filter.Filter{Since: anHour})
		chosen := m.Selected()
		if len(chosen) != 1 {
			t.Fatalf("%d sessions are selected at first", len(chosen))
		}

		time.Sleep(2 * time.Hour) // The clock is synctest's own, so this takes no time.
		later, err := m.Reopen()
		must(err)
		if len(later.Selected()) != 0 || later.Narrowed() != "since 1h ago" {
			t.Errorf("later, %d sessions are selected %s", len(later.Selected()), later.Narrowed())
		}
		_, err = system{m}.Confirm(chosen[0])
		must(err)
	})
}
