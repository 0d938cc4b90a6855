package agent

import (
	"slices"
	"strings"

	"ompkit/internal/adapter"
)

// Dials returns the adapter's.
func (p Plain) Dials() *adapter.Dials { return &p.Spec.Dials }

// Forwarded looks for the adapter's flags.
func (p Plain) Forwarded(args []string) Choice {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return Choice{Model: lastValue(args, p.Spec.Dials.Model), Thinking: lastValue(args, p.Spec.Dials.Thinking)}
}

func lastValue(args []string, option adapter.Option) (last string) {
	for i, arg := range args {
		for _, flag := range option.Flags {
			value, found := strings.CutPrefix(arg, flag+"=")
			if arg == flag && i+1 < len(args) {
				value, found = args[i+1], true
			} else if !found && len(flag) == len("-m") {
				value, found = strings.CutPrefix(arg, flag)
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
