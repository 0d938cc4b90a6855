package tail

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"ompkit/internal/adapter"
	"ompkit/internal/store/logfile"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
	"ompkit/internal/sys/printable"
)

// file is one of a session's files, open for reading. Holding it open keeps
// its inode from being reused, and makes a move harmless.
type file struct {
	entry string // the name that it was last seen under
	id    string // of the session that wrote it, which for a fork's base is another
	fd    *os.File
	info  fs.FileInfo
	inode uint64

	logfile.Identity
	end int64 // of the content that belongs to the history, as far as is known
	gap error // why the history that should come before it is missing
}

var (
	errForeign  = errors.New("its records do not name this session")
	errReplaced = errors.New("it was replaced by another file")
)

// open opens a file that must have been written by the session with an ID.
func (t *Tail) open(entry, id string) (*file, error) {
	path, err := t.source.Admit(entry)
	if err != nil {
		return nil, changed(entry, files.Cause(err))
	}
	f := &file{entry: entry, id: id}
	if f.fd, f.info, err = files.Open(path); err != nil {
		return nil, changed(entry, files.Cause(err))
	}
	stamp, _, err := files.StampOfOpen(f.fd)
	if f.inode = stamp.Inode; err == nil {
		err = t.identify(f, stamp.Size)
	}
	if err == nil && f.ID == "" {
		err = errForeign
	}
	if err != nil {
		f.fd.Close()
		return nil, f.fault(err)
	}
	return f, nil
}

// identify reads a file's identity as it is at a size, and checks it if there is one.
func (t *Tail) identify(f *file, size int64) (err error) {
	if f.Identity, err = t.metadata.Identify(t.source.Adapter, f.fd, size, f.entry); err != nil {
		return err
	}
	f.end = f.Length
	switch {
	case f.ID == "": // damage hides it, and the framer has the better message for that
		return nil
	case f.ID != f.id:
		return errForeign
	case !t.source.Adapter.Tail.Knows(f.Version):
		const shown = 24
		return exit.Errorf(exit.Changed, "%s: its format has the unknown version %q", f.entry, printable.Clip(f.Version, shown)).
			Hint("a newer ompkit may know it, or your own copy of the adapter can")
	}
	return nil
}

// content returns a new reader of the file's records.
func (f *file) content() io.ReaderAt {
	if f.compressed() {
		return jsonl.Decompress(f.fd, adapter.Compression(f.entry))
	}
	return f.fd
}

func (f *file) compressed() bool { return adapter.Compression(f.entry) != "" }

// isAt reports whether a name leads to this very file.
func (f *file) isAt(entry string) bool {
	info, err := os.Stat(entry)
	return err == nil && os.SameFile(info, f.info)
}

// names returns how many the file has, here or anywhere.
func (f *file) names() uint64 {
	_, links, _ := files.StampOfOpen(f.fd)
	return links
}

// descriptor returns a path to the file that holds wherever it moves.
func (f *file) descriptor() string { return fmt.Sprint("/dev/fd/", f.fd.Fd()) }

// fault returns an error from reading the file as the user is to see it.
func (f *file) fault(err error) error {
	if _, explained := errors.AsType[*exit.Error](err); explained || err == nil {
		return err
	}
	failure := changed(f.entry, files.Cause(err))
	if errors.Is(err, errTruncated) || errors.Is(err, errOverwritten) {
		failure = failure.Hint(startOverHint)
	}
	return errors.Join(failure, err)
}

const startOverHint = "a new tail, with no cursor, shows it as it is now"

func changed(entry, how string) *exit.Error {
	return exit.Errorf(exit.Changed, "%s: %s", entry, how)
}
