package preflight

import (
	"errors"
	"slices"

	"ompkit/internal/agent/omp"
	"ompkit/internal/launch"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
)

// Stop is a launch that needs an answer from the user. As an error, it names the flags that give one.
type Stop struct {
	Reason StopReason
	Model  string
	WayIn  *child.Command // to a session that is running, if there is one
	Next   *launch.Target // the successor of a session that has been continued

	restored bool // The model is the session's own.
	cause    *exit.Error
}

// StopReason is what a Stop asks.
type StopReason int

// The reasons.
const (
	NoDirectory   StopReason = iota
	Running                  // An agent has the session open.
	Continued                // The conversation has gone on in another session.
	OnlyInJob                // The conversation is in a background job, and in no file that could be resumed.
	Unserved                 // The vault cannot serve the model.
	Unverified               // Whether it can is not known.
	NewProfile               // OMP would create the profile.
	SharedHome               // The home is or may be another agent's.
	ProjectBroker            // The project would choose where OMP gets its logins.
)

func (s *Stop) Error() string { return s.cause.Message }
func (s *Stop) Unwrap() error { return s.cause }

// ServedBy reports whether the model is among those of a vault.
func (s *Stop) ServedBy(models []omp.Model) bool {
	if s.restored {
		return omp.Restores(models, s.Model)
	}
	return omp.Find(models, s.Model) != nil
}

// ReferToCode adds to a stop the code command that can ask its question, for a program that has none of the flags.
func (p *Preflight) ReferToCode(r Request, err error) error {
	haveCommands := []StopReason{NoDirectory, Running, Continued, OnlyInJob}
	stop, stopped := errors.AsType[*Stop](err)
	if !stopped || slices.Contains(haveCommands, stop.Reason) {
		return err
	}
	if !r.Fork {
		return stop.cause.Hint("those flags are code's: %s", p.Setup(r).Suggest(r.Resume.Naming))
	}
	planned, _ := p.Plan(r) // It was planned before it was stopped.
	return exit.Errorf(exit.Failure, "%s", stop.Error()).Hint("to go ahead unchecked: %s", planned.Command)
}
