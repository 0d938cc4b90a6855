package tail

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"ompkit/internal/adapter"
	"ompkit/internal/adapter/jq"
	"ompkit/internal/store/logfile"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// file is one of a session's files, open for reading. Holding it open keeps
// its inode from being reused, and makes a move harmless.
type file struct {
	// entry is the name that the file was last seen under.
	entry string
	// id is the ID of the session that wrote the file. For a fork's base, that is another session.
	id    string
	fd    *os.File
	info  fs.FileInfo
	inode uint64

	// lines has the records of a file that is one document, and is otherwise nil.
	lines []byte

	logfile.Identity
	// end is where the content that belongs to the history ends, as far as is known.
	end int64
	// gap says why the history that should come before the file is missing. It is nil if none is.
	gap error

	// repeats is nil until a reading of the file begins.
	repeats *repeats
	// firstRecord returns the first record, or the zero one if that is damaged. It is safe for concurrent use.
	firstRecord func() jq.Record
}

var (
	errForeign  = errors.New("its records do not name this session")
	errReplaced = errors.New("it was replaced by another file")
)

// open opens a file, and checks that the session with the given ID wrote it.
func (t *Tail) open(entry, id string) (*file, error) {
	path, err := t.source.Admit(entry)
	if err != nil {
		return nil, changed(entry, files.Cause(err))
	}
	fd, info, err := files.Open(path)
	if err != nil {
		return nil, changed(entry, files.Cause(err))
	}
	f := &file{entry: entry, id: id, fd: fd, info: info}
	if err := t.confirm(f); err != nil {
		fd.Close()
		return nil, f.explain(err)
	}
	opened := *f // A follower changes the original while records are being classified.
	f.firstRecord = sync.OnceValue(opened.decodeFirst)
	return f, nil
}

func (f *file) decodeFirst() jq.Record {
	lines := newFramer(f, 0)
	lines.takesUnfinished = true
	frames, _ := lines.next(f.Length) // The reading itself reports whatever is wrong with the file.
	if len(frames) == 0 {
		return jq.Record{}
	}
	first, _ := jq.Decode(jsonl.Record{Bytes: frames[0].bytes})
	return first
}

// confirm fills in the inode and the identity of a file that has just been opened, which must name its session.
func (t *Tail) confirm(f *file) error {
	stamp, _, err := files.StampOfOpen(f.fd)
	if err != nil {
		return err
	}
	f.inode = stamp.Inode
	if err := t.identify(f, stamp.Size); err != nil {
		return err
	}
	if f.ID == "" {
		return errForeign
	}
	if spec := &t.source.Adapter.Files; spec.IsDocument(f.entry) {
		f.lines, err = jsonl.FromDocument(f.fd, stamp.Size, spec.Document)
	}
	return err
}

// identify reads the identity in the first size bytes of a file, and checks it if there is one.
func (t *Tail) identify(f *file, size int64) (err error) {
	f.Identity, err = t.metadata.Identify(t.source.Adapter, f.fd, size, f.entry)
	if err != nil {
		return err
	}
	f.end = f.Length
	switch {
	case f.ID == "":
		// Damage hides the ID, and the framer has the better message for that.
		return nil
	case f.ID != f.id:
		return errForeign
	case !t.source.Adapter.Tail.Knows(f.Version):
		return exit.Errorf(exit.Changed, "%s: its format has %s", f.entry, unknownVersion(f.Version)).
			Hint("a newer ompkit may know it, or your own copy of the adapter can")
	}
	return nil
}

// unknownVersion names a version only if it is one word, since any other text in its place could be conversation.
func unknownVersion(version string) string {
	const longest = 24
	if len(version) > longest || !jsonl.IsPlainWord(version) {
		return "an unknown version"
	}
	return fmt.Sprintf("the unknown version %q", version)
}

// content returns a new reader of the file's records.
func (f *file) content() io.ReaderAt {
	switch ending := adapter.Compression(f.entry); {
	case f.lines != nil:
		return bytes.NewReader(f.lines)
	case ending != "":
		return jsonl.Decompress(f.fd, ending)
	}
	return f.fd
}

// isEncoded reports whether the file is other than its records, and so cannot grow.
func (f *file) isEncoded() bool { return f.lines != nil || adapter.Compression(f.entry) != "" }

// isAt reports whether a name leads to this very file.
func (f *file) isAt(entry string) bool {
	info, err := os.Stat(entry)
	return err == nil && os.SameFile(info, f.info)
}

// links returns how many names the file has, in any directory.
func (f *file) links() uint64 {
	_, links, _ := files.StampOfOpen(f.fd)
	return links
}

// descriptor returns a path that leads to the file wherever it moves.
func (f *file) descriptor() string { return fmt.Sprint("/dev/fd/", f.fd.Fd()) }

// explain turns an error from reading the file into the one that the user is to see.
func (f *file) explain(err error) error {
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

// changed returns the error for a file that the tail cannot go on in.
func changed(entry, how string) *exit.Error {
	return exit.Errorf(exit.Changed, "%s: %s", entry, how)
}
