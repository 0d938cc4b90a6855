package jq

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"ompkit/internal/session/event"
)

// Events returns the events of each record. With an error, it returns those of the
// records before the one at fault. That is the adapter's fault, unless ctx is done.
func (p *Program) Events(ctx context.Context, records []Record) ([][]event.Event, error) {
	events, err := p.run(ctx, records)
	if err != nil {
		return events, p.errorAt(p.spec.Program.LastBlock, "jq: %s", withoutValues(err))
	}
	return events, nil
}

func (p *Program) run(ctx context.Context, records []Record) ([][]event.Event, error) {
	watchdog := startWatchdog(ctx)
	defer watchdog.stop()

	objects := make([]any, 0, len(records))
	for _, record := range records {
		if record.isObject() {
			objects = append(objects, record.value)
		}
	}
	results := p.code.RunWithContext(watchdog, objects)
	all := make([][]event.Event, len(records))
	for i, record := range records {
		if !record.isObject() {
			all[i] = []event.Event{{Kind: event.Status, Type: event.Unsupported, Text: "record that is a JSON " + gojq.TypeOf(record.value)}}
			continue
		}
		watchdog.begin(record.size)
		result, _ := results.Next()
		outputs, ok := result.([]any)
		if !ok {
			return all[:i], cmp.Or(watchdog.Err(), error(failure{result.(error)}))
		}
		all[i] = make([]event.Event, len(outputs))
		for j, output := range outputs {
			var err error
			if all[i][j], err = toEvent(output); err != nil {
				return all[:i], invalid{err, output}
			}
			if all[i][j].Time.IsZero() {
				all[i][j].Time = p.timeOf(record)
			}
		}
	}
	return all, nil
}

// timeOf returns a record's own time, which is where a listing looks for the session's last.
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

// failure is an error of jq's own, which quotes the values involved.
type failure struct{ error }

// invalid is an output that is no event.
type invalid struct {
	error
	output any
}

func (i invalid) Error() string { return fmt.Sprint("the program gave an invalid event: ", i.error) }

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
