package protocol

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/board"
	"ompkit/internal/conversation/family"
	"ompkit/internal/conversation/survey"
	"ompkit/internal/launch/records"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/jsonl"
	"ompkit/internal/sys/printable"
)

// Answer is one of the lines that answer a question.
type Answer struct {
	Rows    Rows            `json:"rows,omitzero"`
	Entry   *Entry          `json:"entry,omitzero"`
	Event   *event.Event    `json:"event,omitzero"`
	Finding *survey.Finding `json:"finding,omitzero"`
	Launch  *records.Listed `json:"launch,omitzero"`
	// Gone is the handle of a row that is listed no more.
	Gone uint64 `json:"gone,omitzero"`
	// Match goes with an event, and Fault with a finding.
	Match event.Match `json:"match,omitzero"`
	Fault *Fault      `json:"fault,omitzero"`
	// Skip is a file that had to be left out.
	Skip *Skip `json:"skip,omitzero"`
	// Mark closes the answers that belong together: one look at the sessions, or one batch of events.
	Mark *Mark `json:"mark,omitzero"`

	// Sessions and Open are what an Origin has made of Rows and Entry.
	Sessions []session.Row `json:"-"`
	Open     *board.Entry  `json:"-"`
}

// Mark has, for a batch of events, the place after it.
type Mark struct {
	Cursor   string           `json:"cursor,omitzero"`
	Family   *family.Progress `json:"family,omitzero"`
	CaughtUp bool             `json:"caught_up,omitzero"`
}

// Skip is a file or a record that could not be read.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Fault is an error as the user sees it.
type Fault struct {
	Status  exit.Status `json:"status"`
	Message string      `json:"message"`
	Hints   []string    `json:"hints,omitzero"`
	// LeftOut says that only a selector has kept a reference from matching.
	LeftOut bool `json:"left_out,omitzero"`
}

// FaultOf returns an error for another machine, or nil for none.
func FaultOf(err error) *Fault {
	if err == nil {
		return nil
	}
	failure := exit.From(err)
	return &Fault{
		Status: failure.Status, Message: failure.Message, Hints: failure.Hints, LeftOut: resolve.IsLeftOut(err),
	}
}

// Of returns the fault as the error of a machine, cut to what a person would read. The fault may be nil.
func (f *Fault) Of(machine string) error {
	if f == nil {
		return nil
	}
	const maxLine, maxHints = 4096, 200
	// No other machine may have a failure here pass for a success.
	failure := exit.Errorf(exit.Failure, "%s: %s", machine, printable.Clip(f.Message, maxLine))
	if f.Status > exit.OK && f.Status <= exit.Changed {
		failure.Status = f.Status
	}
	for _, hint := range f.Hints[:min(len(f.Hints), maxHints)] {
		failure = failure.Hint("%s", printable.Clip(hint, maxLine))
	}
	if f.LeftOut {
		return resolve.LeftOut(failure)
	}
	return failure
}

// check returns what is wrong with an answer, but for its rows.
func (a *Answer) check() error {
	switch {
	case a.Entry != nil && !slices.Contains(status.OfOpen, a.Entry.State):
		return errors.New("an open session in an unknown state")
	case a.Mark != nil && !isCursor(a.Mark.Cursor):
		return errors.New("a malformed cursor")
	case a.Match.Start < 0 || a.Match.Start > a.Match.End || a.Match.End > len(a.Match.Text):
		return errors.New("a match outside its text")
	case a.Launch != nil && a.Launch.Check() != nil:
		return fmt.Errorf("a launch that is malformed, since %w", a.Launch.Check())
	case a.Finding != nil:
		if err := checkEvent(a.Finding.Event); err != nil {
			return err
		}
	}
	return checkEvent(a.Event)
}

var kinds = []event.Kind{event.User, event.Assistant, event.Tool, event.Status, event.Error, event.Counted}

// checkEvent also puts a call's arguments on one line, since they are printed as they are.
func checkEvent(e *event.Event) error {
	if e == nil {
		return nil
	}
	input := jsontext.Value(e.Input)
	switch {
	case !slices.Contains(kinds, e.Kind) || (e.Kind == event.Counted) != (e.Usage != nil):
		return errors.New("an event of an unknown kind")
	case !isCursor(e.Cursor):
		return errors.New("a malformed cursor")
	case len(input) > 0 && input.Compact(jsonl.Lenient...) != nil:
		return errors.New("a call whose arguments are not JSON")
	}
	e.Input = input
	return nil
}

// isCursor reports whether a text is fit for a cursor file.
func isCursor(text string) bool {
	const maxLength = 1000
	return len(text) <= maxLength && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}
