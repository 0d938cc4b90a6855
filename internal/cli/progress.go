package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/mattn/go-isatty"
)

// Progress returns a function that shows how far a job has come, on a terminal and
// once it has proved to be a long one. ClearProgress, or any message, takes that away.
func (p *Program) Progress(doing string, total int) func(done int) {
	if !isatty.IsTerminal(os.Stderr.Fd()) || os.Getenv("TERM") == "dumb" {
		return func(int) {}
	}
	const long = 500 * time.Millisecond
	const often = 100 * time.Millisecond
	next := time.Now().Add(long)
	return func(done int) {
		if now := time.Now(); now.After(next) {
			// The cursor is left at the start, so that a pipe's reader writes over this rather than after it.
			fmt.Fprintf(os.Stderr, "\r%s: %s %d of %d%s\r", p.Name, doing, done+1, total, ansi.EraseLineRight)
			p.progressShown = true
			next = now.Add(often)
		}
	}
}

// ClearProgress makes way for other output.
func (p *Program) ClearProgress() {
	if p.progressShown {
		fmt.Fprint(os.Stderr, ansi.EraseLineRight)
		p.progressShown = false
	}
}
