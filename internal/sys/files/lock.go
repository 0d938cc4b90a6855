package files

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Lock waits for a directory's lock, which lasts until that is closed. On a file system without locks, it takes none.
func Lock(dir *os.File) {
	for {
		err := unix.Flock(int(dir.Fd()), unix.LOCK_EX)
		if !errors.Is(err, unix.EINTR) {
			return
		}
	}
}
