package launch

import (
	"errors"
	"slices"

	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// Stop is a launch that needs an answer from the user. As an error, it names the flags that give one.
type Stop struct {
	Reason StopReason
	// WayIn joins the session or its successor where that is running, if a way is known.
	WayIn *child.Command
	// Next is the successor of a session that has been continued.
	Next *Target
	// Model is the one that could not be had. Recorded says that it is the session's own.
	Model    string
	Recorded bool
	// Router is what the session may have been on instead of Model, if that is in doubt.
	Router string
	// Flags are the names of the recorded flags that are in the way.
	Flags []string

	cause *exit.Error
}

// StopReason is what a Stop asks.
type StopReason int

// A launch stops for one of these reasons.
const (
	NoDirectory   StopReason = iota // The session's directory is gone.
	Running                         // An agent has the session open.
	Continued                       // The conversation has gone on in another session.
	OnlyInJob                       // The conversation is in a background job, and in no file that could be resumed.
	Unserved                        // The vault cannot serve the model.
	Unverified                      // It is not known whether the vault can serve the model.
	ModelInDoubt                    // It is not known whether the user or a router chose the session's model.
	NewProfile                      // The agent would create the profile.
	SharedHome                      // The home is or may be another agent's.
	ProjectBroker                   // The project would choose where the agent gets its logins.
	Bypass                          // The recipe has a flag that needs consent.
	LostFlags                       // The recipe has a flag whose value or file cannot be had.
	VaultChanged                    // The recipe's vault is gone, or is another by now.
	BadRecipe                       // The recipe cannot be read, or is demanded and not there.
)

func (s *Stop) Error() string { return s.cause.Message }
func (s *Stop) Unwrap() error { return s.cause }

// AlreadyRunning returns the stop for resuming a session that is running, with the commands that get past it.
func AlreadyRunning(r Request) *Stop {
	target := r.Resume
	const message = "%s is running, and a second agent on it could lose or mix up its turns"
	cause := exit.Errorf(exit.Failure, message, target.Ref())
	if target.Whereabouts != "" {
		cause.Message += "; it is " + target.Whereabouts
	}
	cause = cause.Hint("follow it: omp-tail %s", printable.Shell(target.Naming...))
	if target.WayIn != nil {
		cause = cause.Hint("attach to it: %s", target.WayIn)
	}
	return &Stop{Reason: Running, WayIn: target.WayIn, cause: cause.Hint("go ahead: %s", r.suggestForce())}
}

func alreadyContinued(r Request) *Stop {
	next := r.Resume.Next
	const message = "%s has been continued in %s, and resuming it would split the conversation"
	cause := exit.Errorf(exit.Failure, message, r.Resume.Ref(), next.Ref())
	if next.WayIn != nil {
		cause = cause.Hint("attach to its successor: %s", next.WayIn)
	} else if next.Path != "" {
		cause = cause.Hint("resume its successor: %s", r.Suggest(next.Naming))
	}
	cause = cause.Hint("go ahead with the old one: %s", r.suggestForce())
	return &Stop{Reason: Continued, Next: next, WayIn: next.WayIn, cause: cause}
}

func onlyInJob(target *Target) *Stop {
	const message = "%s is a background job that has had no prompt yet, and so cannot be resumed"
	cause := exit.Errorf(exit.Failure, message, target.Ref()).Hint("attach to it: %s", target.WayIn)
	return &Stop{Reason: OnlyInJob, WayIn: target.WayIn, cause: cause}
}

func (r Request) suggestForce() string {
	// The user may have tried the flag on the shim, which takes it for the agent's.
	r.Args = arguments.Line{slices.DeleteFunc(r.Args.Words(), func(word string) bool { return word == "--force" })}
	return r.Suggest(slices.Concat(r.Resume.Naming, []string{"--force"}))
}

// ReferToCode adds to a stop the code command that can ask its question, for a program that has none of the flags.
func (p *Planner) ReferToCode(r Request, err error) error {
	haveCommands := []StopReason{NoDirectory, Running, Continued, OnlyInJob}
	stop, stopped := errors.AsType[*Stop](err)
	if !stopped || slices.Contains(haveCommands, stop.Reason) {
		return err
	}
	if !r.Fork || r.Resume.Recipe.Path != "" {
		return stop.cause.Hint("those flags are code's: %s", r.Suggest(r.Resume.Naming))
	}
	plan, _ := p.Plan(r) // Planning cannot fail, since the request was planned before it was stopped.
	return exit.Errorf(exit.Failure, "%s", stop.Error()).Hint("to go ahead unchecked: %s", plan.Command)
}
