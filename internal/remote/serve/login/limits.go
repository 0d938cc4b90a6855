package login

import (
	"os/exec"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// limits are what ulimit sets, by resource.
type limits map[int]unix.Rlimit

// inheritedLimits returns the limits that this process was started with.
func inheritedLimits() limits {
	found := limits{}
	for _, resource := range []int{
		unix.RLIMIT_AS, unix.RLIMIT_CORE, unix.RLIMIT_CPU, unix.RLIMIT_DATA, unix.RLIMIT_FSIZE,
		unix.RLIMIT_MEMLOCK, unix.RLIMIT_NOFILE, unix.RLIMIT_NPROC, unix.RLIMIT_STACK,
	} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil {
			found[resource] = limit
		}
	}
	// Go raises its own limit on open files as it starts, and gives only a child the one that it had.
	said, _ := exec.Command("/bin/sh", "-c", "ulimit -S -n").Output()
	openFiles, err := strconv.ParseUint(strings.TrimSpace(string(said)), 10, 64)
	if err == nil {
		found[unix.RLIMIT_NOFILE] = unix.Rlimit{Cur: openFiles, Max: found[unix.RLIMIT_NOFILE].Max}
	}
	return found
}

// impose gives this process, and so its children, the limits.
func (l limits) impose() {
	for resource, limit := range l {
		_ = unix.Setrlimit(resource, &limit) // A shell of the same user has had them, so they are allowed.
	}
}
