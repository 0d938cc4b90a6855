package process

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Domain names where process IDs mean what they do here. macOS has no containers to tell apart.
func Domain() string { return "darwin" }

// Lookup returns a process if it is running.
func Lookup(pid int) (Info, bool) {
	kernel, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Info{}, false
	}
	return infoOf(kernel)
}

func infoOf(kernel *unix.KinfoProc) (Info, bool) {
	const stopped, zombie = 4, 5
	if kernel.Proc.P_stat == zombie {
		return Info{}, false
	}
	start := kernel.Proc.P_starttime
	return Info{
		PID:     int(kernel.Proc.P_pid),
		Parent:  int(kernel.Eproc.Ppid),
		Name:    nameOf(int(kernel.Proc.P_pid), unix.ByteSliceToString(kernel.Proc.P_comm[:])),
		Started: time.Unix(start.Unix()),
		Start:   fmt.Sprintf("%d.%06d", start.Sec, start.Usec),
		Stopped: kernel.Proc.P_stat == stopped,
	}, true
}

func running() (found []Info) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for i := range all {
		if info, isRunning := infoOf(&all[i]); isRunning {
			found = append(found, info)
		}
	}
	return found
}

// TerminalOf returns the path of a process's controlling terminal, or "". macOS does not tell what its stdin is.
func TerminalOf(pid int) string {
	kernel, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	device := kernel.Eproc.Tdev
	path := fmt.Sprintf("/dev/ttys%03d", unix.Minor(uint64(device)))
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil || stat.Rdev != device {
		return ""
	}
	return path
}

func commandLine(pid int) []string {
	argv, _ := startedWith(pid)
	return argv
}

func environment(pid int) []string {
	_, variables := startedWith(pid)
	return variables
}

// startedWith takes apart what the kernel gives: a count of arguments, the program's path and some padding, the
// arguments, and the variables.
func startedWith(pid int) (argv, variables []string) {
	const countSize = 4
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < countSize {
		return nil, nil
	}
	_, rest, _ := strings.Cut(string(raw[countSize:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := min(int(binary.NativeEndian.Uint32(raw)), len(words))
	return words[:count], words[count:]
}

// Dir returns "", since macOS tells a process's working directory only through libproc.
func Dir(int) string { return "" }

// AwaitEnd reports false, which leaves it to a poll to see that a process has ended.
func AwaitEnd(context.Context, int) bool { return false }
