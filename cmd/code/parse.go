package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"ompkit/internal/agent/omp"
	"ompkit/internal/cli/complete"
	"ompkit/internal/cli/vscode"
	"ompkit/internal/sys/arguments"
)

// launcherWords are the subcommands that take the launcher's flags, before them or after.
var launcherWords = []string{"history", "resume", "help"}

func isSubcommand(word string) bool {
	return subcommands[word] != nil || slices.Contains(launcherWords, word)
}

// grammar returns how to read a command line that has code's flags among those of any agent.
// Theirs count so that in "--system-prompt --dry-run" and "-n init" the second word stays a value.
func (c *command) grammar() arguments.Grammar {
	return c.agentsGrammar.Overriding(c.ownGrammar())
}

// ownGrammar returns the flags that have been declared.
func (c *command) ownGrammar() arguments.Grammar {
	own := arguments.Grammar{Optional: omp.ResumeFlags}
	c.Flags.VisitAll(func(flag *pflag.Flag) {
		spellings := []string{"--" + flag.Name}
		if flag.Shorthand != "" {
			spellings = append(spellings, "-"+flag.Shorthand)
		}
		switch {
		case flag.Name == "resume":
		case flag.NoOptDefVal == "":
			own.Valued = append(own.Valued, spellings...)
		default:
			own.Switches = append(own.Switches, spellings...)
		}
	})
	return own
}

// subcommandIn returns the subcommand in a command line and its index, or "" and -1.
func subcommandIn(args arguments.Args) (name string, index int) {
	first := args.FirstWord()
	if first < 0 || args[:first].Has(omp.ResumeFlags...) || !isSubcommand(args[first].Value) {
		return "", -1
	}
	return args[first].Value, first
}

// parse takes code's own flags and words out of a command line, and leaves the rest for the agent in its order.
func (c *command) parse(argv []string) error {
	args := c.grammar().Parse(argv)
	subcommand, _ := subcommandIn(args)
	switch {
	case subcommands[subcommand] != nil:
		return c.Usagef("%s comes first, ahead of its flags", subcommand)
	case subcommand == "help":
		return c.Parse([]string{"--help"}, usage)
	}
	c.history = subcommand == "history"

	// Elsewhere these two are the agent's, so the line is read again once it is known whose they are.
	if c.history || args.Has("--demo") {
		c.Flags.BoolVar(&c.print, "print", false, "")
	}
	if args.Has("--grep") {
		c.Flags.BoolVarP(&c.ignoreCase, "ignore-case", "i", false, "")
	}
	args = c.grammar().Parse(argv)

	own := c.ownGrammar()
	ownFlags := slices.Concat(own.Valued, own.Switches)
	rest := args.Without(ownFlags...)
	c.Operands = operandsAfter(subcommand, rest)
	if err := c.Parse(args.Only(ownFlags...).Words(), usage); err != nil {
		return err
	}
	if err := c.refuseTypos(args); err != nil {
		return err
	}
	if err := c.takeWords(rest); err != nil {
		return err
	}
	return c.checkCombination()
}

// operandsAfter returns what a shell may complete the next word with.
func operandsAfter(subcommand string, rest arguments.Args) complete.Source {
	switch {
	case len(rest) == 0:
		return complete.Source{Files: true, List: complete.Words("history", "resume", "session", "init").List}
	case subcommand == "resume" && len(rest) == 1:
		return complete.Sessions
	}
	return complete.Files
}

// takeWords takes the subcommand, the reference and the history's filter out of what is left.
func (c *command) takeWords(args arguments.Args) error {
	subcommand, at := subcommandIn(args)
	if subcommand != "" {
		args = slices.Delete(args, at, at+1)
	}
	if subcommand == "resume" && !args.Has(omp.ResumeFlags...) {
		at = max(args.FirstWord(), 0)
		args = slices.Insert(args, at, arguments.Arg{Flag: "--resume", Raw: []string{"--resume"}})
	}
	args, err := c.takeReference(args)
	if err != nil {
		return err
	}
	if subcommand == "history" {
		c.filter = strings.Join(args.Only("").Words(), " ")
		args = args.Without("")
	}
	c.forwarded = args.Words()
	return nil
}

// takeReference returns the arguments without the flag that resumes, and its value.
func (c *command) takeReference(args arguments.Args) (arguments.Args, error) {
	if len(args.Only(omp.ResumeFlags...)) > 1 {
		return nil, c.Usagef("more than one session to resume")
	}
	at := slices.IndexFunc(args, func(arg arguments.Arg) bool { return slices.Contains(omp.ResumeFlags, arg.Flag) })
	if at < 0 {
		return args, nil
	}
	last := at
	if args[at].Bare() && at+1 < len(args) && args[at+1].IsWord() {
		last++ // One of code's own flags stood between the flag and its value.
	}
	c.ref = args[last].Value
	switch {
	case args[last].Bare():
		c.history = true
	case c.ref == "": // An empty value is an unset shell variable, and no wish for the history.
		return nil, c.Usagef("%s needs a reference, and this one is empty", args[at].Flag)
	}
	return slices.Delete(args, at, last+1), nil
}

// meantForVSCode reports whether a command line has nothing that only code has, and something that is VS Code's.
func (c *command) meantForVSCode(argv []string) bool {
	args := c.grammar().Parse(argv)
	own := c.ownGrammar()
	onlyOurs := slices.DeleteFunc(slices.Concat(own.Valued, own.Optional, own.Switches), vscode.HasFlag)
	first := args.FirstWord()
	if args.Has(onlyOurs...) || first >= 0 && isSubcommand(args[first].Value) {
		return false
	}
	return vscode.Wants(args)
}
