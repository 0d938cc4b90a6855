package agent

import (
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/arguments"
)

// Choice is what a session is to run with. What is "" is left to the agent, or to the session.
type Choice struct{ Model, Thinking string }

// Dials returns the adapter's.
func (p Plain) Dials() *adapter.Dials { return &p.Spec.Dials }

// Forwarded looks for the adapter's flags.
func (p Plain) Forwarded(argv []string) Choice {
	args := p.Grammar().Parse(argv)
	return Choice{Model: lastValue(args, p.Spec.Dials.Model), Thinking: lastValue(args, p.Spec.Dials.Thinking)}
}

func lastValue(args arguments.Args, option adapter.Option) (last string) {
	for _, arg := range args {
		for _, flag := range option.Flags {
			value, found := arg.Value, arg.Flag == flag
			if !found && isShort(flag) { // The value may be joined to it, as in -mgpt or -m=gpt.
				value, found = strings.CutPrefix(arg.Flag, flag)
				value = strings.TrimPrefix(value, "=")
			}
			if value, ours := strings.CutPrefix(value, option.Prefix); found && ours {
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
