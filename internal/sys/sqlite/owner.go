package sqlite

import (
	"sync"
	"unsafe"

	"modernc.org/libc"
	engine "modernc.org/sqlite/lib"
)

// leaveOwnersAlone has SQLite take this process for an ordinary user's. For root, it would set the owner of the log on
// each reading, which changes that file's time of change and so wakes whatever watches it, this process included.
//
// SQLite lets a program replace its system calls. The driver has no call for that, and keeps a C function as a Go one.
var leaveOwnersAlone = sync.OnceFunc(func() {
	type setSystemCall = func(tls *libc.TLS, fileSystem, name, replacement uintptr) int32
	tls := libc.NewTLS()
	defer tls.Close()
	name, err := libc.CString("geteuid")
	if err != nil {
		return
	}
	defer libc.Xfree(tls, name)
	fileSystem := engine.Xsqlite3_vfs_find(tls, 0)
	set := libc.AtomicLoadPUintptr(fileSystem + unsafe.Offsetof(engine.Tsqlite3_vfs{}.FxSetSystemCall))
	replacement := ordinaryUser
	(*(*setSystemCall)(unsafe.Pointer(&set)))(tls, fileSystem, name, *(*uintptr)(unsafe.Pointer(&replacement)))
})

func ordinaryUser(*libc.TLS) uint32 { return 1 }
