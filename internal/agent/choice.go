package agent

import (
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/arguments"
)

// Choice is what a session is to run with. A field that is "" is left to the agent, or to the session.
type Choice struct{ Model, Thinking string }

// Dials returns the adapter's [dials].
func (p Plain) Dials() *adapter.Dials { return &p.Spec.Dials }

// Forwarded returns what the user's arguments choose with the flags of the adapter's dials.
func (p Plain) Forwarded(argv []string) Choice {
	args := p.Grammar().Parse(argv)
	return Choice{Model: lastValue(args, p.Spec.Dials.Model), Thinking: lastValue(args, p.Spec.Dials.Thinking)}
}

// lastValue returns the last value that the arguments give an option, without the option's prefix, or "".
func lastValue(args arguments.Args, option adapter.Option) (last string) {
	for _, arg := range args {
		for _, flag := range option.Flags {
			value, found := arg.ValueOf(flag)
			if !found {
				continue
			}
			if value, hasPrefix := strings.CutPrefix(value, option.Prefix); hasPrefix {
				last = value
			}
		}
	}
	return last
}

// Args returns the arguments that make the choice.
func (c Choice) Args(dials *adapter.Dials) (args []string) {
	if c.Model != "" && len(dials.Model.Flags) > 0 {
		args = append(args, dials.Model.Flags[0], dials.Model.Prefix+c.Model)
	}
	if c.Thinking != "" && len(dials.Thinking.Flags) > 0 {
		args = append(args, dials.Thinking.Flags[0], dials.Thinking.Prefix+c.Thinking)
	}
	return args
}
