package jq

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"ompkit/internal/session/event"
)

// Events returns the events of each record. With an error, it returns the events of the
// records before the one that failed. The error is the adapter's fault, unless ctx is done.
func (p *Program) Events(ctx context.Context, setting Setting, records []Record) ([][]event.Event, error) {
	events, err := p.run(ctx, setting, records)
	if err != nil {
		return events, p.errorAt(p.spec.Program().LastBlock, "jq: %s", withoutValues(err))
	}
	return events, nil
}

// run is Events without the wording of errors, so an error from it may quote a record.
func (p *Program) run(ctx context.Context, setting Setting, records []Record) ([][]event.Event, error) {
	scope := openScope(setting, records)
	defer scope.close()

	objects := make([]any, 0, len(records))
	longest := 0
	for _, record := range records {
		longest = max(longest, record.size)
		if record.isObject() {
			objects = append(objects, record.value)
		}
	}
	// To heed a context costs gojq a tenth of its time, and a built-in program is soon done with ordinary records.
	const longestOrdinary = 256 << 10
	limits := context.Background()
	beginRecord := func(int) {}
	if !p.spec.Builtin || longest > longestOrdinary {
		watchdog := startWatchdog(ctx)
		defer watchdog.stop()
		limits = watchdog
		beginRecord = watchdog.beginRecord
	}
	// The program gives one result for each object: an array of its outputs, or an error.
	results := p.code.RunWithContext(limits, objects, scope.variables()...)
	all := make([][]event.Event, len(records))
	for i, record := range records {
		if !record.isObject() {
			text := "record that is a JSON " + gojq.TypeOf(record.value)
			all[i] = []event.Event{{Kind: event.Status, Type: event.Unsupported, Text: text}}
			continue
		}
		beginRecord(record.size)
		scope.index = i
		result, _ := results.Next()
		outputs, ok := result.([]any)
		if !ok {
			if err := limits.Err(); err != nil {
				return all[:i], err
			}
			return all[:i], jqError{result.(error)}
		}
		events, err := p.toEvents(outputs, record, &setting)
		if err != nil {
			return all[:i], err
		}
		scope.unbuilt = append(scope.unbuilt, record.unbuilt...)
		for j := range events {
			putBack(&events[j], scope.unbuilt)
		}
		all[i] = events
	}
	return all, nil
}

// toEvents checks the program's outputs for one record. An event with no time of its own gets the record's.
func (p *Program) toEvents(outputs []any, record Record, setting *Setting) ([]event.Event, error) {
	events := make([]event.Event, 0, len(outputs))
	for _, output := range outputs {
		e, err := toEvent(output, setting.Session.Cwd)
		if err != nil {
			return nil, invalidEventError{err, output}
		}
		if e.Kind == event.Counted && !setting.Counting {
			continue
		}
		if e.Time.IsZero() {
			e.Time = p.timeOf(record)
		}
		events = append(events, e)
	}
	return events, nil
}

// timeOf returns a record's own time. It looks where a listing looks for the time of a session's last update.
func (p *Program) timeOf(record Record) time.Time {
	for _, source := range p.spec.Metadata.Updated {
		value := record.value
		for key := range strings.SplitSeq(source.Path, ".") {
			object, _ := value.(map[string]any)
			value = object[key]
		}
		if text, ok := value.(string); ok {
			return parseTime(text)
		}
	}
	return time.Time{}
}

// jqError is an error of jq's own, which quotes the values involved.
type jqError struct{ error }

// invalidEventError says why an output of the program is not an event.
type invalidEventError struct {
	error
	output any
}

func (e invalidEventError) Error() string {
	return fmt.Sprint("the program gave an invalid event: ", e.error)
}

// beforeValues matches the words at the start of a message of jq's, up to the first value that it quotes.
var beforeValues = regexp.MustCompile(`^[A-Za-z_@: ]*`)

// withoutValues returns an error's message with no conversation in it, since the message may well go to a log.
func withoutValues(err error) string {
	failed, ok := errors.AsType[jqError](err)
	if !ok {
		return err.Error()
	}
	if _, raised := errors.AsType[gojq.ValueError](failed.error); raised {
		return "the program called error"
	}
	return "the program failed: " + strings.TrimRight(beforeValues.FindString(err.Error()), ": ")
}
