package process

import (
	"bytes"
	"context"
	"errors"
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
	var buffer [1 << 10]byte
	stat, firstSeen := readOnce("/proc/"+strconv.Itoa(pid)+"/stat", buffer[:])
	// The name, in parentheses, can hold anything.
	nameEnd := bytes.LastIndexByte(stat, ')')
	fields := strings.Fields(string(stat[nameEnd+1:]))
	const state, parent, threads, startTime = 0, 1, 17, 19
	// The first thread alone is a zombie while another one replaces the program.
	if len(fields) <= startTime || fields[state] == "Z" && fields[threads] == "1" {
		return Info{}, false
	}
	nameStart := bytes.IndexByte(stat, '(') + 1
	info := Info{PID: pid, Start: bootID() + ":" + fields[startTime]}
	info.Name = nameOf(pid, string(stat[nameStart:nameEnd]))
	info.Stopped = fields[state] == "T"
	info.Parent, _ = strconv.Atoi(fields[parent])

	const tick = 10 * time.Millisecond
	ticks, _ := strconv.ParseInt(fields[startTime], 10, 64)
	var sinceBoot unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &sinceBoot) // Every kernel that Go supports has this clock.
	info.Started = time.Now().Round(0).Add(time.Duration(ticks)*tick - time.Duration(sinceBoot.Nano()))
	// The clock can have jumped forward since, as in a virtual machine that was paused.
	if info.Started.Sub(firstSeen) > time.Second {
		info.Started = firstSeen
	}
	return info, true
}

// readOnce reads a small file of /proc in half the system calls that os.ReadFile makes. It returns nil on an error.
// The file's time is when any program first looked at it.
func readOnce(path string, buffer []byte) ([]byte, time.Time) {
	descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, time.Time{}
	}
	defer unix.Close(descriptor)
	length, _ := unix.Read(descriptor, buffer)
	var file unix.Stat_t
	if err := unix.Fstat(descriptor, &file); err != nil {
		return nil, time.Time{}
	}
	return buffer[:max(length, 0)], time.Unix(file.Mtim.Unix())
}

func running() (found []Info) {
	for _, entry := range All() {
		pid, _ := strconv.Atoi(entry)
		if info, isRunning := Lookup(pid); isRunning {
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

func commandLine(pid int) []string { return words(pid, "cmdline") }

func environment(pid int) []string { return words(pid, "environ") }

func words(pid int, file string) []string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	return strings.Split(strings.TrimRight(string(text), "\x00"), "\x00")
}

// Dir returns a process's working directory, or "".
func Dir(pid int) string {
	dir, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid))
	return strings.TrimSuffix(dir, " (deleted)")
}

// AwaitEnd waits for a process to end and reports true, or reports false once it cannot or need not tell.
func AwaitEnd(ctx context.Context, pid int) bool {
	descriptor, err := unix.PidfdOpen(pid, unix.PIDFD_NONBLOCK)
	if err != nil {
		return errors.Is(err, unix.ESRCH)
	}
	file := os.NewFile(uintptr(descriptor), "process")
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	raw, err := file.SyscallConn()
	if err != nil {
		return false
	}
	hasEnded := func(fd uintptr) bool {
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return ready > 0
	}
	return raw.Read(hasEnded) == nil
}
