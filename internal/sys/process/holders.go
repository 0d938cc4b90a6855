package process

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The functions in this file read Linux's /proc, and find nothing elsewhere. None opens the file that it reports on.

// All returns the ID of every process, in the order of /proc. It leaves out the kernel's own, which can be most.
func All() []string {
	isKernels := map[string]bool{}
	// In a container, process 2 is an ordinary one.
	if name, _ := os.ReadFile("/proc/2/comm"); string(name) == "kthreadd\n" {
		children, _ := os.ReadFile("/proc/2/task/2/children")
		for pid := range strings.FieldsSeq(string(children)) {
			isKernels[pid] = true
		}
	}
	return slices.DeleteFunc(entryNames("/proc"), func(name string) bool { return name[0] > '9' || isKernels[name] })
}

// OpenFiles is what the descriptors of this user's processes show.
type OpenFiles struct {
	// Writing has the JSON Lines files that are open for writing, each with the process that opened it.
	Writing map[string]int
	// lockFiles has, for each open file whose name ends as a lock's does, where the kernel describes its descriptors.
	lockFiles map[string][]string
}

// readOpenFiles looks at every descriptor that it may.
func readOpenFiles() OpenFiles {
	open := OpenFiles{Writing: map[string]int{}, lockFiles: map[string][]string{}}
	buffer := make([]byte, unix.PathMax)
	for _, pid := range All() {
		open.add(pid, buffer)
	}
	return open
}

// add looks at the descriptors of one process. It reads into buffer.
func (open OpenFiles) add(pid string, buffer []byte) {
	dir, err := unix.Open("/proc/"+pid+"/fd", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(dir)
	for _, descriptor := range namesIn(dir, buffer) {
		path := targetOf(dir, descriptor, buffer)
		if strings.HasSuffix(path, ".lock") || strings.HasSuffix(path, ".hold") {
			open.lockFiles[path] = append(open.lockFiles[path], "/proc/"+pid+"/fdinfo/"+descriptor)
		}
		if !strings.HasSuffix(path, ".jsonl") || !isForWriting(dir, descriptor) {
			continue
		}
		// A reader may have closed the file meanwhile, and opened another for writing under the same number.
		if targetOf(dir, descriptor, buffer) != path {
			continue
		}
		// A child can inherit the descriptor, and is not the one that opened it.
		writer, _ := strconv.Atoi(pid)
		if other, isShared := open.Writing[path]; !isShared || DescendsFrom(other, writer) {
			open.Writing[path] = writer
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

// targetOf returns the path that a descriptor in dir has open, or "". It reads into buffer.
func targetOf(dir int, descriptor string, buffer []byte) string {
	length, err := unix.Readlinkat(dir, descriptor, buffer)
	if err != nil {
		return ""
	}
	return string(buffer[:length])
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
