package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"ompkit/internal/cli/complete"
	"ompkit/internal/remote"
	"ompkit/internal/roots"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// MachineFlag returns the selector of machines.
func (p *Program) MachineFlag() []Flag {
	names := func(set *pflag.FlagSet, flag Flag) {
		set.Func(flag.Name, flag.Help, func(given string) error {
			for name := range strings.SplitSeq(given, ",") {
				p.On = append(p.On, strings.ToLower(strings.TrimSpace(name)))
			}
			return nil
		})
	}
	return []Flag{{
		Name: "on", Value: "NAME,...", Help: "machines from the config, here for this one, or all",
		Heading: selectors, Into: names, Complete: complete.Machines.Several(),
	}}
}

// OpenAll returns the user's machine and the others, narrowed as the flags say. It asks none of the others yet.
func (p *Program) OpenAll() (*remote.Group, error) {
	selector := p.Selector
	if !remote.SelectsHere(p.On) {
		p.Selector = roots.Selector{} // It may name an agent or a root that only another machine has.
	}
	here, err := p.Open()
	p.Selector = selector
	if err != nil {
		return nil, err
	}
	p.machines, err = remote.NewGroup(here, p.On, selector, p.Filter)
	return p.machines, err
}

// WarnOfMachines prints what has come up on other machines and has ended nothing.
// It reports whether a file was skipped.
func (p *Program) WarnOfMachines() (hasSkipped bool) {
	if p.machines == nil {
		return false
	}
	notes, skips := p.machines.TakeNotes()
	for _, note := range notes {
		p.Report(note)
	}
	p.WarnSkipped(skips)
	return skips != nil
}

// CloseMachines ends all that runs for this program on other machines.
func (p *Program) CloseMachines() {
	if p.machines != nil {
		p.machines.Close()
		p.WarnOfMachines()
	}
}

// Reported names the machines that have not answered. It returns the status for what is gathered from the rest.
func Reported[T any](p *Program, all remote.Gathered[T]) exit.Status {
	p.WarnOfMachines()
	for _, fault := range all.Faults {
		p.Report(fault)
	}
	if all.IsPartial {
		return exit.Failure
	}
	return exit.OK
}

// commandsWithOn are the starts of the suggested commands that take --on, each up to where that can stand.
var commandsWithOn = []string{"code --resume ", "code fork ", "code session attach ", "code session stop ", "omp-tail "}

// forUser words a message for a user who is on another machine, where a suggested command would mean another session.
func (p *Program) forUser(failure *exit.Error) *exit.Error {
	if p.askedAs == "" {
		return failure
	}
	withOn := func(text string) (_ string, hasOn bool) {
		for _, start := range commandsWithOn {
			if before, after, found := strings.Cut(text, start); found {
				return before + start + printable.Shell("--on", p.askedAs) + " " + after, true
			}
		}
		return text, false
	}
	message, _ := withOn(failure.Message)
	worded := exit.Errorf(failure.Status, "%s: %s", p.askedAs, message)
	for _, hint := range failure.Hints {
		hint, hasOn := withOn(hint)
		if !hasOn {
			hint = "on " + p.askedAs + ", " + hint
		}
		worded = worded.Hint("%s", hint)
	}
	return worded
}
