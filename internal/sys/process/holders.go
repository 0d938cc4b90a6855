package process

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// These read Linux's /proc, and find nothing elsewhere. None of them touches the file in question.

// Writing returns the JSON Lines files that a process of this user has open for writing.
func Writing() map[string]bool {
	paths, buffer := map[string]bool{}, make([]byte, unix.PathMax)
	for _, pid := range names("/proc") {
		if pid[0] > '9' {
			continue
		}
		dir, err := os.Open("/proc/" + pid + "/fd")
		if err != nil {
			continue
		}
		descriptors, _ := dir.Readdirnames(-1) // it may have ended meanwhile
		for _, descriptor := range descriptors {
			var link unix.Stat_t
			length, err := unix.Readlinkat(int(dir.Fd()), descriptor, buffer)
			if path := string(buffer[:max(length, 0)]); err == nil && strings.HasSuffix(path, ".jsonl") &&
				unix.Fstatat(int(dir.Fd()), descriptor, &link, unix.AT_SYMLINK_NOFOLLOW) == nil && link.Mode&unix.S_IWUSR != 0 {
				paths[path] = true
			}
		}
		dir.Close()
	}
	return paths
}

func names(dir string) []string {
	file, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer file.Close()
	all, _ := file.Readdirnames(-1)
	return all
}

// Locks is the kernel's table of exclusive flocks: by inode, the devices and the holders.
type Locks map[uint64][]lock

type lock struct{ device, pid string }

// ReadLocks returns the table, or nil if there is none to read.
func ReadLocks() Locks {
	text, err := os.ReadFile("/proc/locks")
	if err != nil {
		return nil
	}
	locks := Locks{}
	for line := range strings.Lines(string(text)) {
		// As in "5: FLOCK ADVISORY WRITE 227 fe:00:9980018 0 EOF". One that is waited for has a field more.
		if fields := strings.Fields(line); len(fields) > 5 && fields[1] == "FLOCK" && fields[3] == "WRITE" {
			last := strings.LastIndexByte(fields[5], ':')
			inode, _ := strconv.ParseUint(fields[5][last+1:], 10, 64)
			locks[inode] = append(locks[inode], lock{fields[5][:max(last, 0)], fields[4]})
		}
	}
	return locks
}

// Holder returns the process that has locked a file, if one has.
func (locks Locks) Holder(path string) (pid int, held bool) {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return 0, false
	}
	device := uint64(stat.Dev) //nolint:unconvert // it is narrower on macOS
	for _, l := range locks[stat.Ino] {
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
	for _, descriptor := range names(dir) {
		if target, _ := os.Readlink(dir + descriptor); target == path {
			return true
		}
	}
	return false
}
