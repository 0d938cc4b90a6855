package omp

import (
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"ompkit/internal/roots"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
)

// WatchID goes by the first session that OMP names in the breadcrumb of the terminal
// from now on, in the root. Only the first is sure to be ours, and only if we have not been
// suspended since: the shell could then have run another OMP on the same terminal.
func (Agent) WatchID(env environ.Env, account roots.Account, root string, terminal *os.File) func() string {
	dirs := breadcrumbDirs(env, account)
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	before := stampsOfBreadcrumbs(dirs, terminal)
	return func() string {
		for path, stamp := range stampsOfBreadcrumbs(dirs, terminal) {
			if stamp == before[path] {
				continue
			}
			// A breadcrumb that is half written is read again on the next call.
			text, _ := files.ReadText(path, maxBreadcrumb)
			file, id := parseBreadcrumb(text)
			if files.Within(root, files.Canonical(file)) && len(continued) == 0 {
				return id
			}
		}
		return ""
	}
}

// stampsOfBreadcrumbs returns the stamps of a terminal's breadcrumbs, by their paths.
func stampsOfBreadcrumbs(dirs []string, terminal *os.File) map[string]files.Stamp {
	found := map[string]files.Stamp{}
	ours, err := terminal.Stat()
	if err != nil {
		return nil
	}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if namesTerminal(entry.Name(), ours) {
				path := filepath.Join(dir, entry.Name())
				found[path], _ = files.StampOf(path)
			}
		}
	}
	return found
}

// namesTerminal reports whether a breadcrumb's name, which stands for a path below /dev, is that of one terminal.
func namesTerminal(name string, terminal os.FileInfo) bool {
	if name == "tty" { // An OMP whose stdin is /dev/tty shares that name with those on all other terminals.
		return false
	}
	device, err := os.Stat("/dev/" + strings.ReplaceAll(name, "-", "/"))
	return err == nil && os.SameFile(device, terminal)
}
