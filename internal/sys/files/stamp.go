package files

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Stamp changes whenever a file does. It has the change time because OMP
// renames a session without changing its size, and mtime can be set back.
type Stamp struct {
	Inode uint64
	Size  int64
	// Modified and Changed are in Unix nanoseconds.
	Modified, Changed int64
}

// StampOf returns the stamp of what a path leads to.
func StampOf(path string) (Stamp, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return newStamp(&stat), err
}

// StampOfOpen returns an open file's stamp, and how many names it has.
func StampOfOpen(file *os.File) (stamp Stamp, links uint64, err error) {
	var stat unix.Stat_t
	err = unix.Fstat(int(file.Fd()), &stat)
	return newStamp(&stat), uint64(stat.Nlink), err //nolint:unconvert // Nlink is narrower on macOS.
}

func newStamp(stat *unix.Stat_t) Stamp {
	return Stamp{Inode: stat.Ino, Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()}
}

// ModifiedMillis returns the modification time in Unix milliseconds.
func (s Stamp) ModifiedMillis() int64 { return time.Unix(0, s.Modified).UnixMilli() }

// Settled reports whether the file system's clock has moved on since the last
// change. Until it has, a second change could leave the same stamp.
func (s Stamp) Settled(now time.Time) bool {
	resolution := 20 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 { // The file system seems to count whole seconds.
		resolution = 2 * time.Second
	}
	return now.Sub(time.Unix(0, s.Changed)) > resolution
}
