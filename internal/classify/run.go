package classify

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/itchyny/gojq"

	"ompkit/internal/event"
)

// Run is one goroutine's use of a program, on one record after another.
type Run struct {
	program  *Program
	ctx      context.Context
	watchdog *watchdog
}

// Start begins a run, which the caller must Stop.
func (p *Program) Start(ctx context.Context) *Run {
	ctx, cancel := context.WithCancelCause(ctx)
	return &Run{program: p, ctx: ctx, watchdog: startWatchdog(cancel)}
}

// Stop ends the run.
func (r *Run) Stop() { r.watchdog.stop() }

// Events returns a record's events. An error is the adapter's fault, unless the run was cancelled.
func (r *Run) Events(record Record) ([]event.Event, error) {
	events, err := r.evaluate(record)
	if err != nil {
		return nil, r.program.errorAt(r.program.spec.Program.LastBlock, "jq: %s", withoutValues(err))
	}
	return events, nil
}

func (r *Run) evaluate(record Record) (events []event.Event, err error) {
	if _, ok := record.value.(map[string]any); !ok {
		return []event.Event{{Kind: event.Status, Type: event.Unsupported, Text: "record that is a JSON " + gojq.TypeOf(record.value)}}, nil
	}
	r.watchdog.begin(record.size)
	outputs := r.program.code.RunWithContext(r.ctx, record.value)
	for output, ok := outputs.Next(); ok; output, ok = outputs.Next() {
		if err, failed := output.(error); failed {
			if r.ctx.Err() != nil {
				return nil, context.Cause(r.ctx)
			}
			return nil, failure{err}
		}
		e, err := toEvent(output)
		if err != nil {
			return nil, fmt.Errorf("the program gave an invalid event: %w", err)
		}
		events = append(events, e)
	}
	return events, nil
}

// failure is an error of jq's own, which quotes the values involved.
type failure struct{ error }

var beforeValues = regexp.MustCompile(`^[A-Za-z_@: ]*`)

// withoutValues keeps conversation out of a message, which may well go to a log.
func withoutValues(err error) string {
	failed, ok := errors.AsType[failure](err)
	if !ok {
		return err.Error()
	}
	if _, raised := errors.AsType[gojq.ValueError](failed.error); raised {
		return "the program called error"
	}
	return "the program failed: " + strings.TrimRight(beforeValues.FindString(err.Error()), ": ")
}
