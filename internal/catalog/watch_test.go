package catalog_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"ompkit/internal/catalog"
	"ompkit/internal/machine/local"
	"ompkit/internal/roots"
	"ompkit/internal/sys/environ"
	"ompkit/internal/testkit"
)

func TestAWatchHearsOfARenameThatItsSweepHasNotReached(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells of the files in a directory")
	}
	home := t.TempDir()
	claude := filepath.Join(home, ".claude")
	for i := range 1000 {
		id := fmt.Sprintf("id-%04d", i)
		s := testkit.Session{Agent: "claude", ID: id, Cwd: home, Start: time.Unix(1e9, 0), Turns: 1}
		if err := s.Write(s.Path(claude), claude); err != nil {
			t.Fatal(err)
		}
	}
	var m *local.Machine
	var watch *catalog.Watch
	isAtRest := func() bool {
		var err error
		if m, err = local.Open(environ.New(home, map[string]string{"HOME": home}), roots.Selector{}); err != nil {
			t.Fatal(err)
		}
		watch = m.Catalog().Watch(t.Context())
		return !watch.Outdated(nil)
	}
	if !testkit.Await(20*time.Second, isAtRest) {
		t.Fatal("the watch never came to rest")
	}

	sessions := m.Catalog().Sessions
	rename := `{"type":"custom-title","customTitle":"New"}` + "\n"
	if err := testkit.Append(sessions[len(sessions)-1].Path, []byte(rename)); err != nil {
		t.Fatal(err)
	}
	if !testkit.Await(20*time.Second, watch.IsNotified) || !watch.Outdated(nil) {
		t.Error("the rename was not seen at the next look")
	}
}
