package process

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The functions in this file read Linux's /proc, and find nothing elsewhere. None opens the file that it reports on.

// All returns the ID of every process, in the order of /proc.
func All() []string {
	return slices.DeleteFunc(entryNames("/proc"), func(name string) bool { return name[0] > '9' })
}

// Writing returns the JSON Lines files that a process of this user has open for writing, each with that process.
func Writing() map[string]int {
	paths := map[string]int{}
	buffer := make([]byte, unix.PathMax)
	for _, pid := range All() {
		addWrittenBy(pid, paths, buffer)
	}
	return paths
}

// addWrittenBy adds to paths the JSON Lines files that one process has open for writing. It reads links into buffer.
func addWrittenBy(pid string, paths map[string]int, buffer []byte) {
	dir, err := unix.Open("/proc/"+pid+"/fd", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(dir)
	for _, descriptor := range namesIn(dir, buffer) {
		length, err := unix.Readlinkat(dir, descriptor, buffer)
		if err != nil {
			continue
		}
		path := string(buffer[:length])
		if !strings.HasSuffix(path, ".jsonl") || !isForWriting(dir, descriptor) {
			continue
		}
		// A child can inherit the descriptor, and is not the one that opened it.
		writer, _ := strconv.Atoi(pid)
		if other, isShared := paths[path]; !isShared || DescendsFrom(other, writer) {
			paths[path] = writer
		}
	}
}

// namesIn lists an open directory. An os.File would take as many system calls again, for each of hundreds of processes.
func namesIn(dir int, buffer []byte) (names []string) {
	for {
		length, _ := unix.ReadDirent(dir, buffer) // The process may have ended meanwhile.
		if length <= 0 {
			return names
		}
		_, _, names = unix.ParseDirent(buffer[:length], -1, names)
	}
}

// isForWriting reports whether a descriptor was opened for writing, which the mode of its link in dir shows.
func isForWriting(dir int, descriptor string) bool {
	var link unix.Stat_t
	err := unix.Fstatat(dir, descriptor, &link, unix.AT_SYMLINK_NOFOLLOW)
	return err == nil && link.Mode&unix.S_IWUSR != 0
}

func entryNames(dir string) []string {
	file, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer file.Close()
	all, _ := file.Readdirnames(-1)
	return all
}

// Locks is the kernel's table of exclusive flocks. It gives the device and the holder of each lock on an inode.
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
		// A line reads "5: FLOCK ADVISORY WRITE 227 fe:00:9980018 0 EOF". A waiter's line has one field more.
		const kind, access, holder, file = 1, 3, 4, 5
		fields := strings.Fields(line)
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
func (locks Locks) Holder(path string) (pid int, held bool) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return 0, false
	}
	device := uint64(stat.Dev) //nolint:unconvert // The field is narrower on macOS.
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
	for _, descriptor := range entryNames(dir) {
		target, _ := os.Readlink(dir + descriptor)
		if target == path {
			return true
		}
	}
	return false
}
