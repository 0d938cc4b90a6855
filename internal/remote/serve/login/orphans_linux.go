package login

import "golang.org/x/sys/unix"

// keepOrphans says whether a process below this one becomes its child when its own parent ends.
func keepOrphans(keeps bool) {
	var value uintptr
	if keeps {
		value = 1
	}
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, value, 0, 0, 0) // Without it, they still get the shell's hang-up.
}
