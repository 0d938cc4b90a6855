package child

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Overlay is a file of settings that exists for as long as one session runs.
// OMP reads it again for each sub-agent, so it cannot be a pipe.
type Overlay struct {
	Path    string
	Content []byte
}

// NewOverlayPath returns a name that no other launch has. It is not in the
// temporary directory, which is cleaned out under a session that runs for days.
func NewOverlayPath(env environ.Env) string {
	return filepath.Join(env.StateDir(), "overlays", strings.ToLower(rand.Text()[:12])+".yml")
}

// create writes the file and locks it. The agent inherits the lock, and so holds it even if code is killed.
func (o *Overlay) create() (*os.File, error) {
	dir := filepath.Dir(o.Path)
	removeAbandoned(dir)
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = os.WriteFile(o.Path, append(o.Content, '\n'), 0o600)
	}
	var file *os.File
	if err == nil {
		file, err = os.Open(o.Path)
	}
	if err != nil {
		return nil, exit.Errorf(exit.Failure, "cannot write the session's settings to %s: %s", o.Path, files.Cause(err))
	}
	_ = unix.Flock(int(file.Fd()), unix.LOCK_SH) // where that fails, so does the one below
	return file, nil
}

// removeAbandoned removes the overlays of sessions that ended with no code there to do it.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		file, info, err := files.Open(filepath.Join(dir, entry.Name()))
		if err != nil {
			continue
		}
		// A new one may be just about to be locked.
		if time.Since(info.ModTime()) > time.Minute && unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
			os.Remove(file.Name())
		}
		file.Close()
	}
}
