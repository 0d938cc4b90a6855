package process

import (
	"fmt"
	"os"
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
	const zombie = 5
	if kernel.Proc.P_stat == zombie {
		return Info{}, false
	}
	start := kernel.Proc.P_starttime
	return Info{
		PID:     int(kernel.Proc.P_pid),
		Parent:  int(kernel.Eproc.Ppid),
		Name:    unix.ByteSliceToString(kernel.Proc.P_comm[:]),
		Started: time.Unix(start.Unix()),
		Start:   fmt.Sprintf("%d.%06d", start.Sec, start.Usec),
	}, true
}

// Named returns this user's running processes that have a name.
func Named(name string) (found []Info) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for i := range all {
		if info, running := infoOf(&all[i]); running && info.Name == name {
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
