// Package screen holds the terminal for one visit, in which several full-screen
// programs take turns, and gives it back as it was however the visit ends.
//
// Every key takes the same way to those programs: the reader decodes it, and
// the Guard decides whether it was meant.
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
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
)

// Screen is a terminal in raw mode.
type Screen struct {
	File *os.File

	keyboard keyboard
	cooked   *term.State
	signals  chan os.Signal
	ctx      context.Context
	running  atomic.Pointer[tea.Program]
}

// Open takes the terminal over until Close.
func Open(terminal *os.File) (*Screen, error) {
	ctx, interrupt := context.WithCancelCause(context.Background())
	moreComes := func(within time.Duration) bool { return hasInput(terminal, within) }
	s := &Screen{
		File:     terminal,
		keyboard: keyboard{File: terminal, reader: &reader{moreComes: moreComes}, guard: new(Guard)},
		signals:  process.EndingSignals(),
		ctx:      ctx,
	}
	go func() {
		for sig := range s.signals {
			interrupt(exit.Quietly(exit.Signalled(sig.(syscall.Signal))))
			s.Send(tea.QuitMsg{})
		}
	}()
	cooked, err := term.MakeRaw(int(terminal.Fd()))
	if err != nil {
		s.stopListening()
		return nil, fmt.Errorf("cannot use the terminal: %w", err)
	}
	s.cooked = cooked
	return s, nil
}

// Close gives the terminal back.
func (s *Screen) Close() {
	fmt.Fprint(s.File, ansi.ResetModeAltScreenSaveCursor)
	_ = term.Restore(int(s.File.Fd()), s.cooked) // Restoring fails only if the terminal is gone.
	s.stopListening()
}

// Lend gives the terminal, as it was, to another program for as long as a step takes.
func (s *Screen) Lend(step func()) {
	fmt.Fprint(s.File, ansi.ResetModeAltScreenSaveCursor)
	_ = term.Restore(int(s.File.Fd()), s.cooked)
	step()
	_, _ = term.MakeRaw(int(s.File.Fd())) // If the terminal is gone, the next program says so.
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

// Context returns a context that ends when a signal asks the program to end.
func (s *Screen) Context() context.Context { return s.ctx }

// Guard returns the guard that all the keys of this visit pass.
func (s *Screen) Guard() *Guard { return s.keyboard.guard }

// RunList runs a model in which letters search. No Enter gets through until it has told the Guard that it is shown.
// It is first given the keys that came with the Tab that opened it, and any others that were typed before it was there.
func (s *Screen) RunList(model tea.Model) error {
	typedAhead := s.Guard().handTo(list)
	if hasInput(s.File, 0) {
		waiting := make([]byte, 4<<10)
		n, _ := s.File.Read(waiting) // If the terminal has gone, the program's own read says so.
		typedAhead = append(typedAhead, s.Guard().typedAhead(s.keyboard.reader.decode(waiting[:n]))...)
	}
	for _, k := range typedAhead {
		if press, isPress := k.event.(uv.KeyPressEvent); isPress {
			model, _ = model.Update(tea.KeyPressMsg(press))
		}
	}
	return s.start(model)
}

// Run runs a model that can launch until it quits. Text that arrives in one burst reaches it as a paste.
func (s *Screen) Run(model tea.Model) error { return s.run(model, launcher) }

// RunReadOnly runs a model in which no key can do harm, and which therefore gets each key of a burst.
func (s *Screen) RunReadOnly(model tea.Model) error { return s.run(model, viewer) }

func (s *Screen) run(model tea.Model, kind recipient) error {
	s.keyboard.reader.forgetPaste()
	s.Guard().handTo(kind)
	return s.start(model)
}

func (s *Screen) start(model tea.Model) error {
	program := tea.NewProgram(model,
		tea.WithInput(s.keyboard),
		tea.WithOutput(display{s.File}),
		tea.WithoutSignalHandler(), // Bubble Tea's own handler would have a SIGTERM look like a key that quits.
	)
	s.running.Store(program)
	defer s.running.Store(nil)
	if err := s.Interrupted(); err != nil {
		program.Kill()
		return err
	}
	_, err := program.Run()
	if err != nil && s.Interrupted() == nil {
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
