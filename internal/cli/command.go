package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"ompkit/internal/cli/complete"
	"ompkit/internal/sys/exit"
)

// Command is one entry in a program's table of commands. Dispatch, flags, help and completion all come from that table.
type Command struct {
	// Name is the word that selects a subcommand.
	Name string

	// Synopsis has one line for each way to call it.
	Synopsis []string
	// About is the text below the synopsis. A subcommand that has none shares its parent's help.
	About string
	Flags []Flag
	// Notes is the text below the flags.
	Notes    string
	Examples []string

	// Operands is what a shell may complete any word with that is no flag.
	Operands    complete.Source
	Subcommands []*Command

	// Read takes the place of Program.Parse, for a command line that is not the program's alone.
	Read func(args []string) error
	// Run is called once the flags have been read. It is nil for a subcommand that its parent's Read recognises.
	Run func() error
	// Internal is set instead for a helper process of our own, which has no flags and no help.
	Internal func(args []string) error
}

// Subcommand returns the subcommand with a name, or nil.
func (c *Command) Subcommand(name string) *Command {
	at := slices.IndexFunc(c.Subcommands, func(sub *Command) bool { return sub.Name == name })
	if at < 0 {
		return nil
	}
	return c.Subcommands[at]
}

// SubcommandNames returns the names of the subcommands that the help shows.
func (c *Command) SubcommandNames() (names []string) {
	for _, sub := range c.Subcommands {
		if sub.Synopsis != nil || sub.Subcommands != nil {
			names = append(names, sub.Name)
		}
	}
	return names
}

// dispatch runs the command, or the subcommand that the arguments begin with.
func (p *Program) dispatch(command *Command, args []string) error {
	if command.About != "" {
		p.helpPage = command
	}
	if len(args) > 0 {
		sub := command.Subcommand(args[0])
		switch {
		case sub == nil:
		case sub.Internal != nil && !p.Completing():
			return sub.Internal(args[1:])
		case sub.Run != nil:
			return p.dispatch(sub, args[1:])
		}
	}

	p.values = map[string]complete.Source{}
	for _, flag := range slices.Concat(command.Flags, p.commonFlags()) {
		flag.Into(p.Flags, flag)
		p.values[flag.Name] = flag.Complete
	}
	p.Operands = command.Operands
	if names := command.SubcommandNames(); names != nil {
		p.Operands.List = complete.Words(names...).List
	}
	read := p.Parse
	if command.Read != nil {
		read = command.Read
	}
	if err := read(args); err != nil {
		return err
	}
	return command.Run()
}

// Parse reads the flags, and answers --help, --version and a shell's question by ending the program.
func (p *Program) Parse(args []string) error {
	err := p.Flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		p.given = append(p.given, givenFlag{flag.Name, value})
		return p.Flags.Set(flag.Name, value)
	})
	var done error = &exit.Error{Status: exit.OK}
	switch {
	case p.Completing(): // A line that is being typed need not parse.
		p.question.Flags = p.Flags
		p.question.Values = p.values
		p.question.Operands = p.Operands
		p.question.Open = p.Open
		return cmp.Or(p.question.Answer(p.Out), done)
	case meansProvider(err) && p.Flags.Lookup("provider") != nil:
		return exit.Errorf(exit.Usage, "%v", err).Hint("to select an agent's sessions, use --provider")
	case err != nil:
		return p.Usagef("%v", err)
	case p.help:
		p.printHelp()
		return done
	case p.version:
		fmt.Fprint(p.Out, p.Name, " ", versionLine)
		return done
	}
	return p.Filter.Check(time.Now())
}

// meansProvider reports whether an error is about an unknown flag that has another of the usual names for an agent.
func meansProvider(err error) bool {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	return isUnknown && slices.Contains([]string{"agent", "engine"}, unknown.GetSpecifiedName())
}

type givenFlag struct{ name, value string }

// Given returns those of some flags that were given, in order and each as one word.
func (p *Program) Given(flags []Flag) (words []string) {
	for _, given := range p.given {
		if slices.ContainsFunc(flags, func(flag Flag) bool { return flag.Name == given.name }) {
			words = append(words, "--"+given.name+"="+given.value)
		}
	}
	return words
}
