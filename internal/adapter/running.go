package adapter

import (
	"cmp"
	"path/filepath"
	"strings"
)

// Running says where each of the agent's processes keeps a file that is named after its ID.
type Running struct {
	// File is relative to the home. It has {pid} in its name, and may have {id} for a directory on the way.
	File string
	// ID, Cwd and Start are paths in the file, if that is JSON. Nothing else is taken from it, since it may have a key.
	ID, Cwd, Start string
	// Lock is the name of a file beside it, with {pid} in it, on which the process holds an flock.
	Lock string
	// Always says that every run keeps such a file, so that a session without one is not running.
	Always bool
}

// PIDPlaceholder stands for a process's ID in the name of a file.
const PIDPlaceholder = "{pid}"

// Directories returns the part of File ahead of {id} and the directory behind it. Without {id}, the first is all.
func (r *Running) Directories() (above, below string, hasID bool) {
	return strings.Cut(filepath.Dir(r.File), idPlaceholder)
}

func (r *Running) check() *fault {
	if r == nil {
		return nil
	}
	namesProcess := func(name string) bool {
		return strings.Count(name, "{") == 1 && strings.Contains(name, PIDPlaceholder) && !strings.Contains(name, "/")
	}
	above, below, hasID := r.Directories()
	isWholeName := !hasID || (above == "" || strings.HasSuffix(above, "/")) && (below == "" || below[0] == '/')
	isPlain := filepath.IsLocal(r.File) && !HasWildcard(r.File) && !strings.Contains(above+below, "{")
	return cmp.Or(
		require(isPlain && isWholeName && namesProcess(filepath.Base(r.File)), "running.file",
			"must be a path in the home with {pid} in its last part, and may have {id} as a directory"),
		require(hasID != (r.ID != ""), "running", "needs either {id} in its file or a path in its id"),
		require(r.Lock == "" || namesProcess(r.Lock), "running.lock", "must be a name with {pid} in it"),
		checkPath(cmp.Or(r.ID, "unset"), "running.id"),
		checkPath(cmp.Or(r.Cwd, "unset"), "running.cwd"),
		checkPath(cmp.Or(r.Start, "unset"), "running.start"),
	)
}
