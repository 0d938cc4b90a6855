// Package screen holds the terminal for one visit, in which several full-screen
// programs take turns, and gives it back as it was however the visit ends.
package screen

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
)

// ReactionTime is how soon after a screen appears, or after a key that came too soon, a
// key is taken for one that was meant for the screen before: tapped twice, or still held down.
const ReactionTime = 150 * time.Millisecond

// Screen is a terminal in raw mode.
type Screen struct {
	File *os.File

	keys    *keys
	held    heldEnter
	cooked  *term.State
	signals chan os.Signal
	ctx     context.Context
	running atomic.Pointer[tea.Program]
}

// Open takes the terminal over until Close.
func Open(terminal *os.File) (*Screen, error) {
	ctx, interrupt := context.WithCancelCause(context.Background())
	s := &Screen{File: terminal, keys: &keys{File: terminal}, signals: process.EndingSignals(), ctx: ctx}
	go func() {
		for sig := range s.signals {
			interrupt(exit.Quietly(exit.Signalled(sig.(syscall.Signal))))
			s.Send(tea.QuitMsg{})
		}
	}()
	var err error
	if s.cooked, err = term.MakeRaw(int(terminal.Fd())); err != nil {
		s.stopListening()
		return nil, fmt.Errorf("cannot use the terminal: %w", err)
	}
	return s, nil
}

// Close gives the terminal back.
func (s *Screen) Close() {
	fmt.Fprint(s.File, ansi.ResetModeAltScreenSaveCursor)
	_ = term.Restore(int(s.File.Fd()), s.cooked) // only a terminal that is gone can fail
	s.stopListening()
}

func (s *Screen) stopListening() {
	signal.Stop(s.signals)
	close(s.signals)
}

// Size returns the terminal's columns and lines.
func (s *Screen) Size() (width, height int) {
	width, height, _ = term.GetSize(int(s.File.Fd()))
	return width, height
}

// Interrupted returns the error with which to end, if a signal has asked for that.
func (s *Screen) Interrupted() error { return context.Cause(s.ctx) }

// Context ends with such a signal.
func (s *Screen) Context() context.Context { return s.ctx }

// TypedAhead takes the keys that came in one read with the Tab that ended the last model.
func (s *Screen) TypedAhead() []byte {
	if ahead := s.keys.afterTab.Swap(nil); ahead != nil {
		return *ahead
	}
	return nil
}

// Run runs a model that can launch until it quits. Text that arrives in one burst reaches it as a paste.
func (s *Screen) Run(model tea.Model) error {
	return s.run(model, &keys{File: s.File, filter: s.WithoutHeldEnter, marksText: true})
}

// RunReadOnly runs a model in which no key can do harm, and so gets each key of a burst.
func (s *Screen) RunReadOnly(model tea.Model) error {
	return s.run(model, &keys{File: s.File, filter: s.WithoutHeldEnter})
}

func (s *Screen) run(model tea.Model, input *keys) error {
	s.keys = input
	// Bubble Tea's own handler would have a SIGTERM look like a key that quits.
	program := tea.NewProgram(model, tea.WithInput(s.keys), tea.WithOutput(display{s.File}), tea.WithoutSignalHandler())
	s.running.Store(program)
	defer s.running.Store(nil)
	if err := s.Interrupted(); err != nil {
		program.Kill()
		return err
	}
	if _, err := program.Run(); err != nil && s.Interrupted() == nil {
		return fmt.Errorf("cannot use the terminal: %w", err)
	}
	return s.Interrupted()
}

// Send gives a message to the model that is running, if one is.
func (s *Screen) Send(msg tea.Msg) {
	if program := s.running.Load(); program != nil {
		program.Send(msg)
	}
}

// display is a terminal that stays on its alternate screen, so that the shell does not flash between two programs.
type display struct{ *os.File }

func (d display) Write(output []byte) (int, error) {
	_, err := d.File.Write(bytes.ReplaceAll(output, []byte(ansi.ResetModeAltScreenSaveCursor), nil))
	return len(output), err
}

func (d display) WriteString(output string) (int, error) { return d.Write([]byte(output)) }
