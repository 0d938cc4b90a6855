package sqlite

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"ompkit/internal/sys/files"
)

// way is how to open a database as it is now. No single one is always safe:
//
//	                       without a log                 with a log
//	mode=ro                makes a log and its index     writes to the index
//	mode=ro&readonly_shm   fails, and makes a log        is current, and changes nothing
//	immutable              is current, changes nothing   misses what is in the log
type way struct {
	parameters string
	// unchanged, unless it is nil, has the files whose change during a reading would go unnoticed by SQLite.
	unchanged files.Stamps
}

// chooseWay is called under the shared lock, which keeps a program that exits from removing its log meanwhile.
func (d Database) chooseWay() way {
	index := d.Path + "-shm"
	journal := d.Path + "-journal"
	stamps := files.StampsOf([]string{d.Path, d.Log(), index, journal})
	isThere := func(path string) bool { return stamps[path] != files.Stamp{} }
	if stamps[d.Log()].Size > 0 || isThere(d.Log()) && isThere(index) || stamps[journal].Size > 0 {
		return way{parameters: "mode=ro&readonly_shm=1"}
	}
	return way{parameters: "mode=ro&immutable=1", unchanged: stamps}
}

// lockShared takes the lock that every reader of a SQLite file has, on the bytes that its format sets aside.
func lockShared(file *os.File) error {
	const first, length = 0x40000002, 510
	lock := unix.Flock_t{Type: unix.F_RDLCK, Whence: io.SeekStart, Start: first, Len: length}
	err := unix.FcntlFlock(file.Fd(), unix.F_SETLK, &lock)
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) {
		return errLocked
	}
	return err
}
