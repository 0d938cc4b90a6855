// Package arguments reads a command line by an agent's own grammar, which says which words are the values of flags.
package arguments

import (
	"slices"
	"strings"
)

// End is the word after which nothing is a flag.
const End = "--"

// Grammar lists a program's flags by what they take. A long flag that it does
// not list is taken to be Optional, and a short one to be a switch.
type Grammar struct {
	Valued   []string // These take the next word, even one that starts with a dash.
	Optional []string // These take the next word unless it starts with a dash.
	Lists    []string // These take the words up to the next flag. They are Valued unless they are also Optional.
	Switches []string
}

// Grammars are those of several programs. Any is for a command line whose program is not known yet.
type Grammars struct {
	ByName map[string]Grammar
	Any    Grammar
}

// Knows reports whether the grammar lists a flag.
func (g Grammar) Knows(flag string) bool {
	return slices.Contains(slices.Concat(g.Valued, g.Optional, g.Lists, g.Switches), flag)
}

// Takes reports whether a flag takes the word after it as its value.
func (g Grammar) Takes(flag, next string) bool {
	if slices.Contains(g.valued(), flag) {
		return true
	}
	unknown := strings.HasPrefix(flag, "--") && !slices.Contains(g.Switches, flag)
	return (unknown || slices.Contains(g.Optional, flag)) && !strings.HasPrefix(next, "-")
}

// valued returns the flags that take the next word whatever it is.
func (g Grammar) valued() []string {
	isOptional := func(flag string) bool { return slices.Contains(g.Optional, flag) }
	return append(slices.DeleteFunc(slices.Clone(g.Lists), isOptional), g.Valued...)
}

// Union returns a grammar for a command line whose agent is not known yet. A flag that is
// a switch to one agent is read as one, since the word behind it would be that agent's prompt.
func Union(grammars ...Grammar) (union Grammar) {
	for _, g := range grammars {
		union.Valued = slices.Concat(union.Valued, g.valued())
		union.Optional = append(union.Optional, g.Optional...)
		union.Switches = append(union.Switches, g.Switches...)
	}
	isSwitch := func(flag string) bool { return slices.Contains(union.Switches, flag) }
	union.Optional = slices.DeleteFunc(union.Optional, isSwitch)
	return union
}

// Overriding returns the grammar with the flags of another one read as that one reads them.
func (g Grammar) Overriding(own Grammar) Grammar {
	others := func(flags []string) []string { return slices.DeleteFunc(slices.Clone(flags), own.Knows) }
	return Grammar{
		Valued:   append(others(g.Valued), own.Valued...),
		Optional: append(others(g.Optional), own.Optional...),
		Lists:    append(others(g.Lists), own.Lists...),
		Switches: append(others(g.Switches), own.Switches...),
	}
}

// Parse groups each flag with its value.
func (g Grammar) Parse(argv []string) (args Args) {
	for len(argv) > 0 {
		arg := g.first(argv)
		args = append(args, arg)
		argv = argv[len(arg.Raw):]
	}
	return args
}

func (g Grammar) first(argv []string) Arg {
	word := argv[0]
	switch {
	case word == End:
		return Arg{Flag: End, Raw: argv}
	case word == "-" || !strings.HasPrefix(word, "-"):
		return Arg{Value: word, Raw: argv[:1]}
	case strings.HasPrefix(word, "--") && strings.Contains(word, "="):
		flag, value, _ := strings.Cut(word, "=")
		return Arg{Flag: flag, Value: value, Raw: argv[:1]}
	case len(argv) == 1 || !g.Takes(word, argv[1]):
		return Arg{Flag: word, Raw: argv[:1]}
	}
	length := 2
	for slices.Contains(g.Lists, word) && length < len(argv) && !strings.HasPrefix(argv[length], "-") {
		length++
	}
	return Arg{Flag: word, Value: argv[1], Raw: argv[:length]}
}

// Arg is a flag with its value, or a word on its own.
type Arg struct {
	// Flag is "" for a word, and End for that separator with everything after it.
	Flag  string
	Value string
	// Raw has the argument's words as they were typed.
	Raw []string
}

// IsWord reports whether arg is neither a flag nor a flag's value.
func (arg Arg) IsWord() bool { return arg.Flag == "" }

// Bare reports whether arg is a flag that was given no value, not even an empty one.
func (arg Arg) Bare() bool { return !arg.IsWord() && slices.Equal(arg.Raw, []string{arg.Flag}) }

// ValueOf returns the value that the argument gives a flag, and whether it is that flag.
// The value may be joined to a short flag, as in -mgpt or -m=gpt.
func (arg Arg) ValueOf(flag string) (value string, found bool) {
	if arg.Flag == flag {
		return arg.Value, true
	}
	if !IsShort(flag) {
		return "", false
	}
	value, found = strings.CutPrefix(arg.Flag, flag)
	return strings.TrimPrefix(value, "="), found
}

// IsShort reports whether a flag is a dash and one letter.
func IsShort(flag string) bool { return len(flag) == len("-c") }

// Args is a command line that has been parsed.
type Args []Arg

// Last returns the value of the last of these flags, which is the one that counts.
func (args Args) Last(flags ...string) (value string, found bool) {
	for _, arg := range slices.Backward(args) {
		if slices.Contains(flags, arg.Flag) {
			return arg.Value, true
		}
	}
	return "", false
}

// Has reports whether any of these flags is present.
func (args Args) Has(flags ...string) bool {
	_, found := args.Last(flags...)
	return found
}

// Without returns the arguments other than these flags.
func (args Args) Without(flags ...string) Args {
	return slices.DeleteFunc(slices.Clone(args), func(arg Arg) bool { return slices.Contains(flags, arg.Flag) })
}

// Only returns the arguments that are these flags.
func (args Args) Only(flags ...string) Args {
	return slices.DeleteFunc(slices.Clone(args), func(arg Arg) bool { return !slices.Contains(flags, arg.Flag) })
}

// FirstWord returns the index of the first argument that is no flag, where a subcommand would be, or -1.
func (args Args) FirstWord() int { return slices.IndexFunc(args, Arg.IsWord) }

// Words returns the arguments as they were typed, in order.
func (args Args) Words() (words []string) {
	for _, arg := range args {
		words = append(words, arg.Raw...)
	}
	return words
}
