package process

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// StartOf returns what tells a running process from any other that has had its ID, or "" if none is running.
func StartOf(pid int) string {
	const zombie = 5
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return ""
	}
	return fmt.Sprintf("%d.%06d", info.Proc.P_starttime.Sec, info.Proc.P_starttime.Usec)
}
