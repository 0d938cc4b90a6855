package supervise

import (
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"ompkit/internal/agent/omp"
	"ompkit/internal/launch/records"
	"ompkit/internal/sys/files"
)

// poll calls found with the first ID that learn gives. The function that it returns has a last look, and waits for that.
func poll(learn func() string, found func(id string)) (finish func()) {
	ended, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for start, last := time.Now(), false; !last; {
			select {
			case <-time.After(50*time.Millisecond + time.Since(start)/10): // it comes soon, or perhaps never
			case <-ended:
				last = true
			}
			if id := learn(); records.Word(id) != "" {
				found(id)
				return
			}
		}
	}()
	return func() {
		close(ended)
		<-done
	}
}

// watchBreadcrumb returns a function that gives the ID of the first session that OMP names for a
// terminal from now on, in a root. Only the first is sure to be ours, and only if we have not been
// suspended since: the shell could then have run another OMP on the same terminal.
func watchBreadcrumb(dirs []string, terminal *os.File, root string) func() string {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	before := breadcrumbs(dirs, terminal)
	return func() string {
		for path, stamp := range breadcrumbs(dirs, terminal) {
			if stamp == before[path] {
				continue
			}
			text, _ := files.ReadText(path, omp.MaxBreadcrumb) // it may be half written, and is then read again
			if file, id := omp.ReadBreadcrumb(text); files.Within(root, files.Canonical(file)) && len(continued) == 0 {
				return id
			}
		}
		return ""
	}
}

// breadcrumbs returns the stamps of a terminal's, each of which is named after its path below /dev.
func breadcrumbs(dirs []string, terminal *os.File) map[string]files.Stamp {
	found := map[string]files.Stamp{}
	ours, err := terminal.Stat()
	if err != nil {
		return nil
	}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			// An OMP whose stdin is /dev/tty shares that name with those on all other terminals.
			if device, err := os.Stat("/dev/" + strings.ReplaceAll(entry.Name(), "-", "/")); err == nil && os.SameFile(device, ours) && entry.Name() != "tty" {
				path := filepath.Join(dir, entry.Name())
				found[path], _ = files.StampOf(path)
			}
		}
	}
	return found
}
