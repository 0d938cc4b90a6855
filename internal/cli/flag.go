package cli

import (
	"slices"
	"time"

	"github.com/spf13/pflag"

	"ompkit/internal/cli/complete"
	"ompkit/internal/session/filter"
	"ompkit/internal/sys/exit"
)

// Flag is one flag of a Command.
type Flag struct {
	Name, Short string
	// Value is what the help calls the flag's value. It is "" for a switch.
	Value string
	// Help may have further lines. Its first is also what a shell shows beside the flag.
	Help string
	// Heading is the part of the help that lists the flag, if that is not the first.
	Heading  string
	Into     Binding
	Complete complete.Source
}

// Binding says where a flag's value goes.
type Binding func(*pflag.FlagSet, Flag)

// Text refuses an empty value, which is usually an unset shell variable and would otherwise widen a search unnoticed.
func Text(value *string) Binding {
	return func(set *pflag.FlagSet, flag Flag) {
		set.FuncP(flag.Name, flag.Short, flag.Help, func(given string) error {
			if given == "" {
				return exit.Errorf(exit.Usage, "it must not be empty")
			}
			*value = given
			return nil
		})
	}
}

// Texts binds a flag that may be given several times.
func Texts(values *[]string) Binding {
	return func(set *pflag.FlagSet, flag Flag) {
		set.StringArrayVarP(values, flag.Name, flag.Short, nil, flag.Help)
	}
}

// Switch binds a flag that takes no value.
func Switch(on *bool) Binding {
	return func(set *pflag.FlagSet, flag Flag) { set.BoolVarP(on, flag.Name, flag.Short, false, flag.Help) }
}

// Int binds a whole number.
func Int(value *int) Binding {
	return func(set *pflag.FlagSet, flag Flag) { set.IntVarP(value, flag.Name, flag.Short, 0, flag.Help) }
}

// Uint binds a whole number that must not be negative.
func Uint(value *uint) Binding {
	return func(set *pflag.FlagSet, flag Flag) { set.UintVarP(value, flag.Name, flag.Short, 0, flag.Help) }
}

// Duration binds a length of time.
func Duration(value *time.Duration, byDefault time.Duration) Binding {
	return func(set *pflag.FlagSet, flag Flag) {
		set.DurationVarP(value, flag.Name, flag.Short, byDefault, flag.Help)
	}
}

// moment binds an age, a day or a time.
func moment(value *filter.Moment) Binding {
	return func(set *pflag.FlagSet, flag Flag) {
		set.FuncP(flag.Name, flag.Short, flag.Help, func(given string) (err error) {
			*value, err = filter.ParseMoment(given, time.Now())
			return err
		})
	}
}

// commonFlags returns those that every command has.
func (p *Program) commonFlags() []Flag {
	format := func(set *pflag.FlagSet, flag Flag) { set.Var(&p.format, flag.Name, flag.Help) }
	return []Flag{
		{
			Name: "format", Value: "FORMAT", Help: p.format.describe(),
			Into: format, Complete: complete.Words(p.format.choices...),
		},
		{Name: "help", Short: "h", Help: "print this", Into: Switch(&p.help)},
		{Name: "version", Help: "print the version", Into: Switch(&p.version)},
	}
}

const selectors = "Selectors:"

// SelectorFlags returns the flags that narrow a search.
func (p *Program) SelectorFlags() []Flag {
	provider := Flag{
		Name: "provider", Value: "NAME",
		Help:    "omp, claude, codex, pi, opencode, gemini, copilot, qwen,\nor an adapter of your own",
		Heading: selectors, Into: Text(&p.Selector.Agent), Complete: complete.Agents,
	}
	return slices.Concat([]Flag{provider}, p.RootFlags(), p.FilterFlags())
}

// FilterFlags returns the selectors that judge a session by its row.
func (p *Program) FilterFlags() []Flag {
	return []Flag{{
		Name: "since", Value: "TIME",
		Help:    "last updated at TIME or later,\nsuch as 2h, 3d, today, 2026-05-01 or 2026-05-01T14:30",
		Heading: selectors, Into: moment(&p.Filter.Since), Complete: complete.Moments,
	}, {
		Name: "until", Value: "TIME", Help: "last updated at TIME or earlier; a day counts whole",
		Heading: selectors, Into: moment(&p.Filter.Until), Complete: complete.Moments,
	}, {
		Name: "branch", Value: "NAME", Help: "last recorded on this git branch",
		Heading: selectors, Into: Text(&p.Filter.Branch), Complete: complete.Branches,
	}, {
		Name: "running", Help: "proven to be open in an agent",
		Heading: selectors, Into: Switch(&p.Filter.Running),
	}, {
		Name: "interactive", Help: "not started by a script or an SDK",
		Heading: selectors, Into: Switch(&p.Filter.Interactive),
	}, {
		Name: "here", Help: "in this repository, or above or below this directory",
		Heading: selectors, Into: Switch(&p.Filter.Here),
	}}
}

// RootFlags returns the selectors that choose roots, but for --provider, which has a meaning of its own to OMP.
func (p *Program) RootFlags() []Flag {
	return []Flag{{
		Name: "profile", Value: "NAME", Help: "default, an OMP profile, or a configured root's name",
		Heading: selectors, Into: Text(&p.Selector.Profile), Complete: complete.Profiles,
	}, {
		Name: "root", Value: "DIR", Help: "a row's root",
		Heading: selectors, Into: Text(&p.Selector.Root), Complete: complete.Files,
	}, {
		Name: "session-dir", Value: "DIR", Help: "an OMP session directory, trusted for this run",
		Heading: selectors, Into: Text(&p.Selector.SessionDir), Complete: complete.Files,
	}}
}
