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

// Gather reads the files of the processes that are still running.
func (a Agent) Gather(set *roots.Set, processes process.Table) agent.Evidence {
	e := &evidence{spec: a.Spec, set: set}
	e.locks = sync.OnceValue(func() *process.Locks { return process.NewLocks(processes.OpenFiles()) })
	for _, root := range set.Readable(a.Name()) {
		if !slices.Contains(e.homes, root.Account.Dir) {
			e.homes = append(e.homes, root.Account.Dir)
			e.readHome(root.Account.Dir)
		}
	}
	return e
}

func (e *evidence) readHome(home string) {
	above, below, hasID := e.spec.Running.Directories()
	top := filepath.Join(home, above)
	e.places = append(e.places, top)
	if !hasID {
		e.readDirectory(top, notice{home: home})
		return
	}
	entries, _ := os.ReadDir(top) // Most homes belong to an agent that is not installed.
	for _, entry := range entries {
		e.readDirectory(filepath.Join(top, entry.Name(), below), notice{home: home, session: entry.Name()})
	}
}

// readDirectory takes in the files in a directory, given what its place says of them.
func (e *evidence) readDirectory(dir string, found notice) {
	prefix, suffix, _ := strings.Cut(filepath.Base(e.spec.Running.File), adapter.PIDPlaceholder)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		digits, hasPrefix := strings.CutPrefix(entry.Name(), prefix)
		digits, hasSuffix := strings.CutSuffix(digits, suffix)
		if !hasPrefix || !hasSuffix {
			continue
		}
		if pid, err := strconv.ParseUint(digits, 10, 31); err == nil {
			found.path = filepath.Join(dir, entry.Name())
			e.take(found, int(pid))
		}
	}
}

// take keeps a notice if the process that has written it is running.
func (e *evidence) take(found notice, pid int) {
	var isRunning bool
	found.process, isRunning = process.Lookup(pid)
	if !isRunning {
		return
	}
	path, err := e.set.Trust.Admit(found.path)
	if err != nil {
		return
	}
	stamp, _ := files.StampOf(path)
	found.written = time.Unix(0, stamp.Modified)
	// A process that has started after the file was written has only been given the same ID.
	const clockSlack = 2 * time.Second
	if found.process.Started.After(found.written.Add(clockSlack)) || !e.holdsLock(path, pid) {
		return
	}
	spec := e.spec.Running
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
	e.notices = append(e.notices, found)
	e.places = append(e.places, found.path, filepath.Dir(found.path))
}

// holdsLock is also true if the agent takes no lock, or the system does not show it.
func (e *evidence) holdsLock(beside string, pid int) bool {
	if e.spec.Running.Lock == "" || e.locks() == nil {
		return true
	}
	name := strings.ReplaceAll(e.spec.Running.Lock, adapter.PIDPlaceholder, strconv.Itoa(pid))
	_, isHeld := e.locks().Holder(filepath.Join(filepath.Dir(beside), name))
	return isHeld
}
