package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // Without it, only a reboot goes unseen.
	return string(id[:min(len(id), 8)])
})

// Domain names the machine and the container within which process IDs mean what they do here.
var Domain = sync.OnceValue(func() string {
	machine, _ := os.ReadFile("/etc/machine-id")
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return string(bytes.TrimSpace(machine)) + ":" + namespace
})

// Lookup returns a process if it is running.
func Lookup(pid int) (Info, bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The name, in parentheses, can hold anything.
	nameEnd := bytes.LastIndexByte(stat, ')')
	fields := strings.Fields(string(stat[nameEnd+1:]))
	const state, parent, threads, startTime = 0, 1, 17, 19
	// The first thread alone is a zombie while another one replaces the program.
	if len(fields) <= startTime || fields[state] == "Z" && fields[threads] == "1" {
		return Info{}, false
	}
	nameStart := bytes.IndexByte(stat, '(') + 1
	info := Info{PID: pid, Name: string(stat[nameStart:nameEnd]), Start: bootID() + ":" + fields[startTime]}
	info.Parent, _ = strconv.Atoi(fields[parent])

	const tick = 10 * time.Millisecond
	ticks, _ := strconv.ParseInt(fields[startTime], 10, 64)
	var sinceBoot unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &sinceBoot) // Every kernel that Go supports has this clock.
	info.Started = time.Now().Add(time.Duration(ticks)*tick - time.Duration(sinceBoot.Nano()))
	return info, true
}

// Named returns the running processes that have a name.
func Named(name string) (found []Info) {
	for _, entry := range entryNames("/proc") {
		pid, err := strconv.Atoi(entry)
		if err != nil {
			continue
		}
		if info, running := Lookup(pid); running && info.Name == name {
			found = append(found, info)
		}
	}
	return found
}

// TerminalOf returns the path of the terminal that is a process's stdin, or "" if it has none that is known here.
func TerminalOf(pid int) string {
	stdin := fmt.Sprintf("/proc/%d/fd/0", pid)
	path, _ := os.Readlink(stdin)
	// The name /dev/tty stands for any terminal.
	if !strings.HasPrefix(path, "/dev/pts/") && !strings.HasPrefix(path, "/dev/tty") || path == "/dev/tty" {
		return ""
	}
	// A container has terminals of its own under the same names.
	theirs, theirErr := os.Stat(stdin)
	ours, ourErr := os.Stat(path)
	if theirErr != nil || ourErr != nil || !os.SameFile(theirs, ours) {
		return ""
	}
	return path
}
