package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/mattn/go-isatty"
	"golang.org/x/text/transform"

	"ompkit/internal/cli/piped"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// maxJunk is how many entries may be no row or reference. More mean the wrong input, which may have no end.
const maxJunk = 20

// StdinIsPiped reports whether stdin is a pipe, a socket or a file, as opposed
// to a terminal or /dev/null.
func StdinIsPiped() bool {
	info, err := os.Stdin.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0)
}

// EachReference calls handle with each row or REF on stdin. One that fails is reported and costs only itself;
// the status is that of the first. A row that a selector leaves out is passed over, unless all are.
// The first time that stdin is silent for a second, and there is a hint, it says so.
func (p *Program) EachReference(silenceHint string, handle func(resolve.Reference) error) (exit.Status, error) {
	p.ExitWhenStdoutCloses()
	silence := time.AfterFunc(time.Second, sync.OnceFunc(func() {
		if silenceHint != "" {
			p.Say("waiting for rows on stdin; %s", silenceHint)
		}
	}))
	defer silence.Stop()

	const pipeSize = 64 << 10 // The decoder would read 4 KiB at a time, and wake the writer for each.
	buffered := bufio.NewReaderSize(flushingReader{os.Stdin, p.Out}, pipeSize)
	stdin := piped.NewReader(transform.NewReader(buffered, files.TextDecoder()))
	status := exit.OK
	var entries, junk int
	var leftOut leftOutRows
	for entry := range stdin.Entries() {
		entries++
		err := entry.Err
		if err == nil {
			silence.Stop()
			err = handle(entry.Ref)
		} else {
			junk++
		}
		silence.Reset(time.Second)
		switch {
		case junk > maxJunk:
			const message = "stdin has more than %d lines that are not rows or references; stopping"
			return status, exit.Errorf(exit.Usage, message, maxJunk)
		case entry.Ref.Row && resolve.IsLeftOut(err):
			leftOut.add(atLine(entry.Line, err))
		case err != nil:
			status = cmp.Or(status, p.Report(atLine(entry.Line, err)))
		}
	}
	if stdin.Err() == nil && leftOut.count == entries {
		return status, leftOut.explain()
	}
	return status, stdin.Err()
}

func atLine(number int, err error) error {
	located := *exit.From(err)
	located.Message = fmt.Sprintf("stdin:%d: %s", number, located.Message)
	return &located
}

// leftOutRows are the piped rows that a selector has left out.
type leftOutRows struct {
	count int
	first error
}

func (rows *leftOutRows) add(why error) {
	rows.count++
	rows.first = cmp.Or(rows.first, why)
}

// explain returns the error for a stdin that had only these rows, or nil if it had none.
func (rows *leftOutRows) explain() error {
	if rows.count <= 1 {
		return rows.first
	}
	return exit.Errorf(exit.Failure, "the selectors leave out all %d rows on stdin", rows.count).Hint("%v", rows.first)
}

// PipedSessions is EachReference for a program that needs them all before it starts. It returns each session once.
func (p *Program) PipedSessions(
	silenceHint string, find func(resolve.Reference) (*session.Session, error),
) (sessions []*session.Session, status exit.Status, err error) {
	seen := map[session.Key]bool{}
	status, err = p.EachReference(silenceHint, func(ref resolve.Reference) error {
		s, err := find(ref)
		if err == nil && !seen[s.Key().AnyRoot()] {
			sessions = append(sessions, s)
			seen[s.Key().AnyRoot()] = true
		}
		return err
	})
	return sessions, status, err
}

// flushingReader passes on the results so far before it waits for more input.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(buffer []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(buffer)
}

// OpenTerminal returns the user's terminal, or nil if nobody is there to ask.
func OpenTerminal() *os.File {
	if !isatty.IsTerminal(os.Stdin.Fd()) && !isatty.IsTerminal(os.Stdout.Fd()) && !isatty.IsTerminal(os.Stderr.Fd()) {
		return nil
	}
	terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	return terminal
}
