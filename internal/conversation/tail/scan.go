package tail

import (
	"bytes"
	"strings"

	"golang.org/x/sys/unix"

	"ompkit/internal/adapter"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
)

// MayHave reads a session's file as plain lines. Whatever is out of the ordinary is left to the tail.
func (r *Reader) MayHave(of *session.Session, wanted func(records []byte) bool, buffer []byte) bool {
	spec := &r.Agents.Named(of.Agent).Adapter().Files
	if adapter.Compression(of.File()) != "" || spec.IsDocument(of.Entry) {
		return true
	}
	// An os.File would add a tenth to the time of a search. What is no regular file gives an error, or no lines.
	descriptor, err := unix.Open(of.File(), files.ReadOnly|unix.O_CLOEXEC, 0)
	if err != nil {
		return true
	}
	defer unix.Close(descriptor)
	for offset := int64(0); ; {
		n, err := unix.Pread(descriptor, buffer, offset)
		if err != nil {
			return true
		}
		isLast := n < len(buffer) && offset+int64(n) >= of.Size
		lines := buffer[:n] // The last record may lack its newline.
		if !isLast {
			lines = lines[:bytes.LastIndexByte(lines, '\n')+1]
		}
		switch {
		case offset == 0 && r.mayContinue(of, lines), wanted(lines):
			return true
		case isLast:
			return false
		case len(lines) == 0: // a record longer than the buffer
			return true
		}
		offset += int64(len(lines))
	}
}

// mayContinue reports whether a file that begins with some lines may have its earlier history in another.
func (r *Reader) mayContinue(of *session.Session, lines []byte) bool {
	for _, source := range r.Agents.Named(of.Agent).Adapter().Tail.Base {
		head := lines
		if source.In == adapter.First {
			head, _, _ = bytes.Cut(lines, []byte("\n"))
		}
		// A file that names no base lacks some key on the way to one.
		has := true
		for key := range strings.SplitSeq(source.Path, ".") {
			has = has && bytes.Contains(head, []byte(key))
		}
		if has {
			return true
		}
	}
	return false
}
