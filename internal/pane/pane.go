// Package pane shows a session's live tail on a screen that scrolls.
package pane

import (
	"context"
	"fmt"
	"iter"
	"os"
	"os/signal"
	"sync"
	"syscall"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/exit"
	"ompkit/internal/process"
	"ompkit/internal/session"
	"ompkit/internal/tail"
	"ompkit/internal/transcript"
)

// Events is a tail of a session, opened and closed by ranging over it.
type Events func(ctx context.Context, s *session.Session, options tail.Options) iter.Seq2[tail.Batch, error]

// Show takes the terminal over until the user goes back. Any other way out is an error.
func Show(terminal *os.File, s *session.Session, events Events, layout transcript.Layout) error {
	layout.BreakCode = true
	m := &model{session: s, events: events, view: view{layout: layout, following: true}}
	program := tea.NewProgram(m, tea.WithInput(terminal), tea.WithOutput(terminal), tea.WithoutSignalHandler())

	// Bubble Tea's own handler would have a SIGTERM look like Esc.
	signals := process.EndingSignals()
	var relay sync.WaitGroup
	relay.Go(func() {
		for sig := range signals {
			program.Send(exit.Signalled(sig.(syscall.Signal)))
		}
	})
	_, err := program.Run()
	signal.Stop(signals)
	close(signals)
	relay.Wait()
	m.feed.stop()
	if err != nil {
		return fmt.Errorf("cannot show the conversation: %w", err)
	}
	return exit.Quietly(m.status)
}
