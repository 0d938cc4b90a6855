// Package pidfile proves which sessions are open, for an agent whose adapter has a [running] table.
package pidfile

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/process"
)

// Agent is one of whose processes each keeps a file that is named after its ID.
type Agent struct{ agent.Plain }

// notice is one such file. It outlives a process that is killed.
type notice struct {
	path string
	// home is the directory of the account's settings.
	home string
	// session is "" if the file cannot be read.
	session, cwd string
	process      process.Info
	written      time.Time
}

// Witness reads the files of the processes that are still running.
func (a Agent) Witness(set *roots.Set, processes process.Table) agent.Witness {
	w := &witness{spec: a.Spec, set: set}
	w.locks = sync.OnceValue(func() *process.Locks { return process.NewLocks(processes.OpenFiles()) })
	for _, root := range set.Readable(a.Name()) {
		if !slices.Contains(w.homes, root.Account.Dir) {
			w.homes = append(w.homes, root.Account.Dir)
			w.readHome(root.Account.Dir)
		}
	}
	return w
}

func (w *witness) readHome(home string) {
	above, below, hasID := w.spec.Running.Directories()
	top := filepath.Join(home, above)
	w.places = append(w.places, top)
	if !hasID {
		w.readDirectory(top, notice{home: home})
		return
	}
	entries, _ := os.ReadDir(top) // Most homes belong to an agent that is not installed.
	for _, entry := range entries {
		w.readDirectory(filepath.Join(top, entry.Name(), below), notice{home: home, session: entry.Name()})
	}
}

// readDirectory takes in the files in a directory, given what its place says of them.
func (w *witness) readDirectory(dir string, found notice) {
	prefix, suffix, _ := strings.Cut(filepath.Base(w.spec.Running.File), adapter.PIDPlaceholder)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		digits, hasPrefix := strings.CutPrefix(entry.Name(), prefix)
		digits, hasSuffix := strings.CutSuffix(digits, suffix)
		if !hasPrefix || !hasSuffix {
			continue
		}
		if pid, err := strconv.ParseUint(digits, 10, 31); err == nil {
			found.path = filepath.Join(dir, entry.Name())
			w.take(found, int(pid))
		}
	}
}

// take keeps a notice if the process that has written it is running.
func (w *witness) take(found notice, pid int) {
	var isRunning bool
	found.process, isRunning = process.Lookup(pid)
	if !isRunning {
		return
	}
	path, err := w.set.Trust.Admit(found.path)
	if err != nil {
		return
	}
	stamp, _ := files.StampOf(path)
	found.written = time.Unix(0, stamp.Modified)
	// A process that has started after the file was written has only been given the same ID.
	const clockSlack = 2 * time.Second
	if found.process.Started.After(found.written.Add(clockSlack)) || !w.holdsLock(path, pid) {
		return
	}
	spec := w.spec.Running
	if spec.ID+spec.Cwd+spec.Start != "" {
		const maxSize = 64 << 10
		text, _ := files.ReadText(path, maxSize)
		if !gjson.Valid(text) {
			text = ""
		}
		found.session = cmp.Or(found.session, strings.Clone(gjson.Get(text, spec.ID).Str))
		found.cwd = strings.Clone(gjson.Get(text, spec.Cwd).Str)
		if start := gjson.Get(text, spec.Start).Str; start != "" && !found.process.MayHaveStart(start) {
			return
		}
	}
	w.notices = append(w.notices, found)
	w.places = append(w.places, found.path, filepath.Dir(found.path))
}

// holdsLock is also true if the agent takes no lock, or the system does not show it.
func (w *witness) holdsLock(beside string, pid int) bool {
	if w.spec.Running.Lock == "" || w.locks() == nil {
		return true
	}
	name := strings.ReplaceAll(w.spec.Running.Lock, adapter.PIDPlaceholder, strconv.Itoa(pid))
	_, isHeld := w.locks().Holder(filepath.Join(filepath.Dir(beside), name))
	return isHeld
}
