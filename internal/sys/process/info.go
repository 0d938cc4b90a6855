package process

import "time"

// Info is what the kernel says of a process that is running.
type Info struct {
	PID, Parent int
	Name        string
	Started     time.Time
	// Start tells the process from any other that has had its ID.
	Start string
}

// StartOf returns a process's Info.Start, or "" if none with that ID is running.
func StartOf(pid int) string {
	info, _ := Lookup(pid)
	return info.Start
}

// DescendsFrom reports whether a process is another, or was started by it however indirectly.
func DescendsFrom(pid, ancestor int) bool {
	const maxDepth = 64 // IDs can be reused during the walk, which could then go round.
	for range maxDepth {
		if pid == ancestor {
			return true
		}
		info, running := Lookup(pid)
		if !running {
			return false
		}
		pid = info.Parent
	}
	return false
}
