package login

import (
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"ompkit/internal/sys/process"
)

// endOrphans ends what a shell that has gone had started. Each process gets a moment to tidy up.
func endOrphans(shell int, daemons Daemons) {
	const grace = 300 * time.Millisecond
	isKept := func(orphan process.Info) bool {
		session, _ := unix.Getsid(orphan.PID)
		return daemons == KeepDaemons && session != shell
	}
	isTold := map[int]bool{}
	for start := time.Now(); hasChildren() && time.Since(start) < 3*grace; time.Sleep(5 * time.Millisecond) {
		orphans := slices.DeleteFunc(process.NewTable().Below(os.Getpid()), isKept)
		if len(orphans) == 0 {
			return
		}
		for _, orphan := range orphans {
			switch {
			case time.Since(start) > grace:
				orphan.Signal(syscall.SIGKILL)
			case !isTold[orphan.PID]:
				orphan.Signal(syscall.SIGTERM)
				isTold[orphan.PID] = true
			}
		}
	}
}

// hasChildren reaps the children that have ended, and reports whether any is left.
func hasChildren() bool {
	for {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if pid <= 0 {
			return err == nil
		}
	}
}
