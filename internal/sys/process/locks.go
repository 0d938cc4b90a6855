package process

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Locks tells who has an exclusive flock on a file, without trying the lock. It is not safe for concurrent use.
type Locks struct {
	open OpenFiles
	// table returns the device and the holder of each lock, by inode.
	table func() map[uint64][]lock
}

type lock struct{ device, pid string }

// NewLocks returns the locks, or nil on a system that does not show them.
func NewLocks(open OpenFiles) *Locks {
	const table = "/proc/locks"
	if _, err := os.Stat(table); err != nil {
		return nil
	}
	return &Locks{open: open, table: sync.OnceValue(func() map[uint64][]lock { return readLocks(table) })}
}

// readLocks reads the kernel's table, or its description of one descriptor.
func readLocks(path string) map[uint64][]lock {
	text, _ := os.ReadFile(path) // A descriptor may have been closed meanwhile.
	locks := map[uint64][]lock{}
	for line := range strings.Lines(string(text)) {
		// A line reads "5: FLOCK ADVISORY WRITE 227 fe:00:9980018 0 EOF". A waiter's line has one field more.
		const kind, access, holder, file = 1, 3, 4, 5
		fields := strings.Fields(strings.TrimPrefix(line, "lock:"))
		if len(fields) <= file || fields[kind] != "FLOCK" || fields[access] != "WRITE" {
			continue
		}
		colon := strings.LastIndexByte(fields[file], ':')
		device := fields[file][:max(colon, 0)]
		inode, _ := strconv.ParseUint(fields[file][colon+1:], 10, 64)
		locks[inode] = append(locks[inode], lock{device: device, pid: fields[holder]})
	}
	return locks
}

// Holder returns the process that has locked a file, if one has.
//
// The kernel holds up every lock on the machine for some 20 ms to show its table. So that is read only
// for a file that no descriptor explains, which is one whose holder has died or may not be looked at.
func (locks *Locks) Holder(path string) (pid int, held bool) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return 0, false
	}
	device := uint64(stat.Dev) //nolint:unconvert // The field is narrower on macOS.
	for _, description := range locks.open.lockFiles[path] {
		for _, l := range readLocks(description)[stat.Ino] {
			pid, _ = strconv.Atoi(l.pid)
			return pid, true
		}
	}
	for _, l := range locks.table()[stat.Ino] {
		// On btrfs and overlayfs, the table has another device than stat gives.
		if l.device == fmt.Sprintf("%02x:%02x", unix.Major(device), unix.Minor(device)) || hasOpen(l.pid, path) {
			pid, _ = strconv.Atoi(l.pid)
			return pid, true
		}
	}
	return 0, false
}

func hasOpen(pid, path string) bool {
	dir := "/proc/" + pid + "/fd/"
	for _, descriptor := range entryNames(dir) {
		target, _ := os.Readlink(dir + descriptor)
		if target == path {
			return true
		}
	}
	return false
}
