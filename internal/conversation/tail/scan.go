package tail

import (
	"bytes"
	"io"
	"strings"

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
	file, _, err := files.Open(of.File())
	if err != nil {
		return true
	}
	defer file.Close()
	for offset := int64(0); ; {
		n, err := file.ReadAt(buffer, offset)
		lines := buffer[:bytes.LastIndexByte(buffer[:n], '\n')+1]
		if err != nil {
			lines = buffer[:n] // The last record may lack its newline.
		}
		switch {
		case err != nil && err != io.EOF, offset == 0 && r.mayContinue(of, lines), wanted(lines):
			return true
		case err != nil:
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
