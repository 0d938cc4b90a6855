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

// Overlay is a private file that exists for as long as one session runs.
// OMP reads its settings again for each sub-agent, so it cannot be a pipe.
type Overlay struct {
	Path    string
	Content []byte
}

// NewOverlayPath returns a name that no other launch has. It is not in the
// temporary directory, which is cleaned out under a session that runs for days.
func NewOverlayPath(env environ.Env) string { return newPath(env, "overlays", ".yml") }

// NewAttachmentPath is NewOverlayPath for a conversation that is handed over.
func NewAttachmentPath(env environ.Env) string { return newPath(env, "handoffs", ".md") }

func newPath(env environ.Env, dir, ending string) string {
	return filepath.Join(env.StateDir(), dir, strings.ToLower(rand.Text()[:12])+ending)
}

// RemoveAbandonedAttachments removes the conversations of the handoffs that ended with no code there to do it.
func RemoveAbandonedAttachments(env environ.Env) {
	removeAbandoned(filepath.Dir(NewAttachmentPath(env)))
}

// create writes the file and locks it. The agent inherits the lock, and so holds it even if code is killed.
func (o *Overlay) create() (*os.File, error) {
	removeAbandoned(filepath.Dir(o.Path))
	file, err := o.writeAndOpen()
	if err != nil {
		const message = "cannot write a file for the session to %s: %s"
		return nil, exit.Errorf(exit.Failure, message, o.Path, files.Cause(err))
	}
	// Where locking fails, it fails in removeAbandoned too, which then leaves the file alone.
	_ = unix.Flock(int(file.Fd()), unix.LOCK_SH)
	return file, nil
}

func (o *Overlay) writeAndOpen() (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(o.Path), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(o.Path, append(o.Content, '\n'), 0o600); err != nil {
		return nil, err
	}
	return os.Open(o.Path)
}

// removeAbandoned removes the overlays of sessions that ended with no code there to do it.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		file, info, err := files.Open(filepath.Join(dir, entry.Name()))
		if err != nil {
			continue
		}
		removeIfAbandoned(file, info.ModTime())
		file.Close()
	}
}

func removeIfAbandoned(overlay *os.File, written time.Time) {
	// A new overlay is spared, since its launch may be just about to lock it.
	if time.Since(written) <= time.Minute {
		return
	}
	if err := unix.Flock(int(overlay.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return
	}
	os.Remove(overlay.Name())
}
