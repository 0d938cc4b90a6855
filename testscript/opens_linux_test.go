package testscript

import (
	"errors"
	"os"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"
)

func init() {
	commands["watch"] = cmdWatch
	commands["opened"] = cmdOpened
}

// watch FILE... starts to note whether any process opens one of the files. It exists only on Linux.
func cmdWatch(ts *testscript.TestScript, neg bool, paths []string) {
	usage(ts, !neg && len(paths) > 0, "watch file...")
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	ts.Check(err)
	ts.Defer(func() { unix.Close(fd) })
	stateOf(ts).inotify = fd
	for _, path := range paths {
		_, err := unix.InotifyAddWatch(fd, ts.MkAbs(path), unix.IN_OPEN)
		ts.Check(os.NewSyscallError("watch "+path, err))
	}
}

// [!] opened checks whether a watched file was opened since the last check.
func cmdOpened(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, len(args) == 0 && stateOf(ts).inotify != 0, "watch file..., then opened")
	_, err := unix.Read(stateOf(ts).inotify, make([]byte, 64<<10))
	if opened := !errors.Is(err, unix.EAGAIN); opened == neg {
		ts.Fatalf("opened: %t", opened)
	}
}
