package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-isatty"
	"golang.org/x/text/transform"

	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

const (
	maxLine = 1 << 20
	maxJunk = 20 // More such lines mean the wrong input, which may have no end.
)

// StdinIsPiped reports whether stdin is a pipe, a socket or a file, as opposed
// to a terminal or /dev/null.
func StdinIsPiped() bool {
	info, err := os.Stdin.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0)
}

// EachReference calls handle with the row or REF on each line of stdin. A line
// that fails is reported and costs only itself; the status is that of the first.
// The first time that stdin is silent for a second, and there is a hint, it says so.
func (p *Program) EachReference(silenceHint string, handle func(resolve.Reference) error) (exit.Status, error) {
	p.ExitWhenStdoutCloses()
	silence := time.AfterFunc(time.Second, sync.OnceFunc(func() {
		if silenceHint != "" {
			p.Say("waiting for rows on stdin; %s", silenceHint)
		}
	}))
	defer silence.Stop()

	lines := bufio.NewScanner(transform.NewReader(flushingReader{os.Stdin, p.Out}, files.TextDecoder()))
	lines.Buffer(nil, maxLine)
	status := exit.OK
	junk := 0
	number := 1
	for ; lines.Scan(); number++ {
		silence.Reset(time.Second)
		line := strings.TrimSpace(lines.Text())
		if line == "" {
			continue
		}
		if line == "{" || line == "[" {
			return status, exit.Errorf(exit.Usage, "stdin:%d: JSON that is spread over several lines", number).
				Hint("rows come one to a line, as from jq -c")
		}
		ref, err := resolve.ParseLine(line)
		if err == nil {
			silence.Stop()
			err = handle(ref)
			silence.Reset(time.Second)
		} else {
			junk++
		}
		if junk > maxJunk {
			const message = "stdin has more than %d lines that are not rows or references; stopping"
			return status, exit.Errorf(exit.Usage, message, maxJunk)
		}
		if err != nil {
			located := *exit.From(err)
			located.Message = fmt.Sprintf("stdin:%d: %s", number, located.Message)
			status = cmp.Or(status, p.Report(&located))
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return status, exit.Errorf(exit.Usage, "stdin:%d: longer than the limit of %d MiB", number, maxLine>>20)
	}
	return status, lines.Err()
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
