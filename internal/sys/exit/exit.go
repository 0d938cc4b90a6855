// Package exit holds the exit statuses that scripts depend on, and the error
// that carries one up to main.
package exit

import (
	"errors"
	"fmt"
	"syscall"
)

// Status is a process exit status.
type Status int

// All the binaries share these statuses. A launch exits with the agent's own status instead.
const (
	OK      Status = 0
	Failure Status = 1
	// Usage is also the status for an error in the configuration or in an adapter.
	Usage     Status = 2
	Ambiguous Status = 3
	Untrusted Status = 4
	// Changed says that a tail's source has changed or is damaged.
	Changed Status = 5

	// TimedOut is the status that timeout(1) has for it.
	TimedOut Status = 124
	// Cancelled and ClosedPipe are what a shell reports for SIGINT and SIGPIPE.
	Cancelled  Status = 130
	ClosedPipe Status = 141
)

// Signalled returns the status that a shell reports for a process that a signal ended.
func Signalled(sig syscall.Signal) Status { return Status(128 + int(sig)) }

// Error is a failure as the user sees it: what is wrong, then what to do next.
type Error struct {
	Status  Status
	Message string
	// Hints are printed after the message, and take one line each.
	Hints []string
}

// Errorf returns an Error. The message is lowercase and names the object at fault.
func Errorf(status Status, format string, args ...any) *Error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

// Quietly returns an error that only sets the exit status, or nil for OK.
func Quietly(status Status) error {
	if status == OK {
		return nil
	}
	return &Error{Status: status}
}

// From returns err as an Error; one that has no status of its own is a Failure.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return Errorf(Failure, "%v", err)
}

// Hint adds a line that tells the user the next step.
func (e *Error) Hint(format string, args ...any) *Error {
	e.Hints = append(e.Hints, fmt.Sprintf(format, args...))
	return e
}

func (e *Error) Error() string { return e.Message }
