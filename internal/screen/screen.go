// Package screen holds the terminal for one visit, in which several full-screen
// programs take turns, and gives it back as it was however the visit ends.
package screen

import (
	"bytes"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"ompkit/internal/exit"
	"ompkit/internal/process"
)

// ReactionTime is how soon after a screen appears, or after a key that came too soon, a
// key is taken for one that was meant for the screen before: tapped twice, or still held down.
const ReactionTime = 150 * time.Millisecond

// Screen is a terminal in raw mode.
type Screen struct {
	File *os.File

	cooked  *term.State
	signals chan os.Signal
	ended   atomic.Int32 // the status for a signal that has come
	running atomic.Pointer[tea.Program]
}

// Open takes the terminal over until Close.
func Open(terminal *os.File) (*Screen, error) {
	s := &Screen{File: terminal, signals: process.EndingSignals()}
	var err error
	if s.cooked, err = term.MakeRaw(int(terminal.Fd())); err != nil {
		signal.Stop(s.signals)
		return nil, fmt.Errorf("cannot use the terminal: %w", err)
	}
	go func() {
		for sig := range s.signals {
			s.ended.Store(int32(exit.Signalled(sig.(syscall.Signal))))
			s.Send(tea.QuitMsg{})
		}
	}()
	return s, nil
}

// Close gives the terminal back.
func (s *Screen) Close() {
	fmt.Fprint(s.File, ansi.ResetModeAltScreenSaveCursor)
	_ = term.Restore(int(s.File.Fd()), s.cooked) // only a terminal that is gone can fail
	signal.Stop(s.signals)
	close(s.signals)
}

// Size returns the terminal's columns and lines.
func (s *Screen) Size() (width, height int) {
	width, height, _ = term.GetSize(int(s.File.Fd()))
	return width, height
}

// Interrupted returns the error with which to end, if a signal has asked for that.
func (s *Screen) Interrupted() error { return exit.Quietly(exit.Status(s.ended.Load())) }

// Run runs a model until it quits.
func (s *Screen) Run(model tea.Model) error {
	// Bubble Tea's own handler would have a SIGTERM look like a key that quits.
	program := tea.NewProgram(model, tea.WithInput(&keys{File: s.File}), tea.WithOutput(display{s.File}), tea.WithoutSignalHandler())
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
