package records

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"ompkit/internal/sys/files"
	"ompkit/internal/sys/state"
)

const (
	sessionsDir = "sessions"
	recordFile  = "record.json"
	logFile     = "log"
)

// Stores are the directories that hold the records of launches in some place,
// in order of preference: a repository's .code if there is one, and the state directory.
type Stores []string

// Saved is a record that is on disk.
type Saved struct{ Store, ID string }

func (s Saved) dir() string { return filepath.Join(sessionsDir, s.ID) }

// LogPath returns where the launch's output goes, if it is kept.
func (s Saved) LogPath() string { return filepath.Join(s.Store, s.dir(), logFile) }

// Create writes a new record to the first store that takes it.
func (stores Stores) Create(r Record) (saved Saved, err error) {
	for _, store := range stores {
		saved = Saved{store, r.ID}
		err = saved.create(r)
		if err == nil {
			return saved, nil
		}
	}
	return Saved{}, fmt.Errorf("%s: %s", saved.Store, files.Cause(err))
}

func (s Saved) create(r Record) error {
	mode := os.FileMode(0o700)
	// A project's directory is not private, since it also has the project's config.
	if filepath.Base(s.Store) == files.ProjectDir {
		mode = 0o777
	}
	if err := os.MkdirAll(s.Store, mode); err != nil {
		return err
	}
	root, err := files.OpenConfined(s.Store)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(s.dir(), 0o700); err != nil {
		return err
	}
	// Each record has its own .gitignore, since one further up could be the repository's and say anything.
	err = root.WriteFile(filepath.Join(s.dir(), ".gitignore"), []byte("*\n"), 0o600)
	if err == nil {
		err = s.write(root, r)
	}
	if err != nil {
		_ = root.RemoveAll(s.dir())
	}
	return err
}

func (s Saved) write(root *os.Root, r Record) error {
	data, err := state.Encode(r)
	if err != nil {
		return err
	}
	// The temporary file is made in the record's own directory, so that git ignores it too.
	dir, err := root.OpenRoot(s.dir())
	if err != nil {
		return err
	}
	defer dir.Close()
	return renameio.WriteFile(recordFile, data, 0o600, renameio.WithRoot(dir))
}

// Update changes the record, and leaves it in r as it then is: the code that starts a detached launch and
// the one that supervises it both change it. One that has gone, as with git clean, is written anew from r.
func (s Saved) Update(r *Record, change func(*Record)) error {
	err := s.update(r, change)
	if err != nil {
		change(r)
	}
	if files.Missing(err) {
		err = s.create(*r)
	}
	if err != nil {
		return fmt.Errorf("%s: %s", filepath.Join(s.Store, s.dir()), files.Cause(err))
	}
	return nil
}

func (s Saved) update(r *Record, change func(*Record)) error {
	root, err := files.OpenConfined(s.Store)
	if err != nil {
		return err
	}
	defer root.Close()
	dir, err := root.Open(s.dir())
	if err != nil {
		return err
	}
	defer dir.Close()
	files.Lock(dir)
	stored, err := read(root, s.ID)
	if err != nil {
		return err
	}
	change(&stored)
	*r = stored
	return s.write(root, stored)
}

// Read returns the record as it is now.
func (s Saved) Read() (Record, error) {
	root, err := files.OpenConfined(s.Store)
	if err != nil {
		return Record{}, err
	}
	defer root.Close()
	return read(root, s.ID)
}

// CreateLog opens the launch's log for appending.
func (s Saved) CreateLog() (*os.File, error) {
	root, err := files.OpenConfined(s.Store)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(filepath.Join(s.dir(), logFile), os.O_RDWR|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
}

func read(root *os.Root, id string) (Record, error) {
	text, err := files.ReadTextIn(root, filepath.Join(sessionsDir, id, recordFile), state.MaxSize)
	if err != nil {
		return Record{}, err
	}
	r, err := state.Decode[Record](text, version)
	if err != nil {
		return Record{}, err
	}
	return r, r.check(id)
}
