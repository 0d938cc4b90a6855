package process

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Info is what the kernel says of a process that is running.
type Info struct {
	PID, Parent int
	Name        string
	Started     time.Time
	// Start tells the process from any other that has had its ID.
	Start string
	// Stopped says that a signal has suspended it.
	Stopped bool
}

// Table is the processes at one moment, for several readers to share. Each part is read on its first call.
type Table struct {
	OpenFiles func() OpenFiles
	Running   func() []Info
}

// NewTable returns a table of which nothing has been read yet.
func NewTable() Table {
	return Table{OpenFiles: sync.OnceValue(readOpenFiles), Running: sync.OnceValue(running)}
}

// Named returns the running processes that have any of some names.
func (t Table) Named(names ...string) (found []Info) {
	for _, info := range t.Running() {
		if slices.Contains(names, info.Name) {
			found = append(found, info)
		}
	}
	return found
}

// Below returns the processes that one has started, however indirectly.
func (t Table) Below(pid int) (found []Info) {
	isBelow := map[int]bool{pid: true}
	for before := -1; before < len(found); {
		before = len(found)
		for _, info := range t.Running() {
			if isBelow[info.Parent] && !isBelow[info.PID] {
				isBelow[info.PID] = true
				found = append(found, info)
			}
		}
	}
	return found
}

// Signal sends a signal to the process, and to no later one that has its ID.
func (info Info) Signal(sig os.Signal) {
	// On Linux the handle stays on one process, so nothing can take its place between the check and the signal.
	handle, err := os.FindProcess(info.PID)
	if err != nil {
		return
	}
	if StartOf(info.PID) == info.Start {
		_ = handle.Signal(sig) // It may have just ended.
	}
	_ = handle.Release()
}

// Args returns the process's arguments, which it may have overwritten. For a script they are those behind its name.
func (info Info) Args() []string {
	argv := commandLine(info.PID)
	program := slices.IndexFunc(argv, func(word string) bool { return filepath.Base(word) == info.Name })
	return argv[min(max(program, 0)+1, len(argv)):]
}

// IsLoading reports whether the process is between two programs, as a script is until env has found its interpreter.
func (info Info) IsLoading() bool {
	argv := commandLine(info.PID)
	return len(argv) == 0 || argv[0] == "" || argv[0] == "/usr/bin/env"
}

// IsWindowOf reports whether the process is on a terminal, and was started with a home directory.
func (info Info) IsWindowOf(home string) bool {
	return TerminalOf(info.PID) != "" && filepath.Clean(Variable(info.PID, "HOME")) == home
}

// Environment returns the variables that a process was started with. Only its own user can see them.
func Environment(pid int) []string { return environment(pid) }

// Variable returns the value that a process was started with for a variable, or "". Only its own user can see that.
func Variable(pid int, name string) string {
	if name == "" {
		return ""
	}
	for _, entry := range environment(pid) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return strings.Clone(value) // The rest, which has keys, is not to stay in memory.
		}
	}
	return ""
}

// MayHaveStart compares the process with a start that has been noted as Linux gives it, in the form BOOT_ID:TICKS.
// On any other system, that says nothing.
func (info Info) MayHaveStart(noted string) bool {
	boot, ticks, isLinux := strings.Cut(info.Start, ":")
	return !isLinux || strings.HasPrefix(noted, boot) && strings.HasSuffix(noted, ":"+ticks)
}

// interpreters are the names of the processes that run a script, and may never take the script's name.
var interpreters = []string{"node", "node-MainThread", "MainThread"}

// nameOf returns a process's own name, or for an interpreter the name of its script.
func nameOf(pid int, own string) string {
	if !slices.Contains(interpreters, own) {
		return own
	}
	if argv := commandLine(pid); len(argv) > 0 {
		return programOf(argv)
	}
	return own
}

// programOf returns the name of the script that Node runs, or of the program that has Node built into it.
func programOf(argv []string) string {
	program := filepath.Base(argv[0])
	if program != "node" && program != "nodejs" {
		return program
	}
	for _, word := range argv[1:] {
		if !strings.HasPrefix(word, "-") {
			return filepath.Base(word)
		}
	}
	return program
}

// StartOf returns a process's Info.Start, or "" if none with that ID is running.
func StartOf(pid int) string {
	info, _ := Lookup(pid)
	return info.Start
}

// DescendsFrom reports whether a process is another, or was started by it however indirectly.
func DescendsFrom(pid, ancestor int) bool {
	const maxDepth = 64 // IDs can be reused during the walk, which could then go round.
	for range maxDepth {
		if pid == ancestor {
			return true
		}
		info, running := Lookup(pid)
		if !running {
			return false
		}
		pid = info.Parent
	}
	return false
}

// IsOfThisMachine reports whether a Domain is of this machine, if perhaps of another container on it.
func IsOfThisMachine(domain string) bool {
	theirs, _, _ := strings.Cut(domain, ":")
	own, _, _ := strings.Cut(Domain(), ":")
	return theirs == own
}

// IsOfThisBoot reports whether an Info.Start is known to lie after the machine last started. Only Linux tells.
func IsOfThisBoot(start string) bool {
	boot, _, isLinux := strings.Cut(StartOf(os.Getpid()), ":")
	return isLinux && strings.HasPrefix(start, boot+":")
}
