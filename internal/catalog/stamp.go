package catalog

import (
	"time"

	"golang.org/x/sys/unix"
)

// stamp changes whenever a file does. It has the change time because OMP
// renames a session without changing its size, and mtime can be set back.
type stamp struct {
	Inode             uint64
	Size              int64
	Modified, Changed int64 // Unix nanoseconds
}

func stampOf(path string) (stamp, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return stamp{}, err
	}
	return stamp{Inode: stat.Ino, Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()}, nil
}

func (s stamp) modified() int64 { return time.Unix(0, s.Modified).UnixMilli() }

// settled reports whether the file system's clock has moved on since the last
// change. Until it has, a second change could leave the same stamp.
func (s stamp) settled(now time.Time) bool {
	resolution := 20 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 { // a file system that counts whole seconds
		resolution = 2 * time.Second
	}
	return now.Sub(time.Unix(0, s.Changed)) > resolution
}
