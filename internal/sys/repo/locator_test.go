package repo

import (
	"fmt"
	"io/fs"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"ompkit/internal/sys/files"
)

// The clock in a synctest bubble moves only while everything waits, so this measures no real time.
func TestAHungMountCostsOnlyItsOwnDirectories(t *testing.T) {
	top := files.Canonical(t.TempDir())
	if err := os.MkdirAll(top+"/app/.git", 0o777); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		unmounted := make(chan struct{})
		defer close(unmounted)
		locator := Locator{ReadText: files.ReadText, Lstat: func(path string) (fs.FileInfo, error) {
			if files.Within(top+"/hung", path) {
				<-unmounted
			}
			return os.Lstat(path)
		}}
		// The hung directories come first, and are enough to hold up any fixed number of workers.
		var dirs []string
		for i := range 500 {
			dirs = append(dirs, fmt.Sprint(top, "/hung/", i))
		}

		start := time.Now()
		places := locator.Locate(append(dirs, top+"/app"))
		locator.Locate(dirs) // Directories that have been given up are not waited for again.
		if waited := time.Since(start); waited > 700*time.Millisecond {
			t.Errorf("waited %v", waited)
		}
		if got := places[top+"/app"]; got.State != Present || got.Repo != top+"/app" {
			t.Errorf("the healthy directory is %+v", got)
		}
		if got := places[dirs[0]]; *got != (Place{Path: dirs[0], State: Unknown}) {
			t.Errorf("the hung directory is %+v", got)
		}
	})
}
