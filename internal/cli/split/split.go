// Package split takes a command line of code apart.
// Its own flags and words stand among those of an agent, in any order.
package split

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"ompkit/internal/cli"
	"ompkit/internal/cli/vscode"
	"ompkit/internal/sys/arguments"
)

// These subcommands take the launcher's flags, before them or after.
const (
	History = "history"
	Resume  = "resume"
	Fork    = "fork"
	Help    = "help"
)

// resumeFlags are the spellings of the flag that names a session, which are also OMP's.
var resumeFlags = []string{"--resume", "-r", "--session"}

// Line is a command line in which each argument has its owner.
type Line struct {
	// Subcommand is "" if there is none.
	Subcommand string

	program *cli.Program
	table   *cli.Command
	// own has code's flags, and grammar has the agents' too.
	own, grammar arguments.Grammar
	// anyAgent has the flags of all agents, also if the line names one.
	anyAgent arguments.Grammar
	args     arguments.Args
}

// Parts are the words of a line that are not code's own flags.
type Parts struct {
	// Reference names the session to resume. OpensHistory is set if the user wants to pick one instead.
	Reference    string
	OpensHistory bool
	Filter       string
	Forwarded    arguments.Line
}

// Read reads a command line by the flags of a program and the grammars of the agents.
// Theirs count so that in "--system-prompt --dry-run" and "-n init" the second word stays a value.
func Read(argv []string, p *cli.Program, table *cli.Command, agents arguments.Grammars) *Line {
	anyAgent := agents.Any
	l := &Line{program: p, table: table, anyAgent: anyAgent}
	l.readBy(argv, anyAgent, "print", "ignore-case")

	// The first reading says whose the remaining flags are, so the line is read again.
	engine, _ := l.args.Last("--engine")
	agent, isNamed := agents.ByName[strings.ToLower(engine)]
	if !isNamed {
		agent = anyAgent
	}
	var leftToAgent []string
	if l.Subcommand != History && !l.args.Has("--demo") {
		leftToAgent = append(leftToAgent, "print")
	}
	if l.Subcommand != History && !l.args.Has("--grep") {
		leftToAgent = append(leftToAgent, "ignore-case")
	}
	if !l.looksForSession() {
		for _, flag := range p.FilterFlags() {
			leftToAgent = append(leftToAgent, flag.Name)
			p.Flags.Lookup(flag.Name).Hidden = true // A shell is not to offer it either.
		}
	}
	if !l.looksForSession() && !l.args.Has("--new") {
		leftToAgent = append(leftToAgent, "host") // VS Code has one too.
	}
	l.readBy(argv, agent, leftToAgent...)
	return l
}

// looksForSession reports whether the line opens the history or resumes a session.
func (l *Line) looksForSession() bool {
	return slices.Contains([]string{History, Resume, Fork}, l.Subcommand) || l.args.Has(resumeFlags...)
}

func (l *Line) readBy(argv []string, agent arguments.Grammar, leftToAgent ...string) {
	l.own = arguments.Grammar{Optional: resumeFlags}
	l.program.Flags.VisitAll(func(flag *pflag.Flag) {
		spellings := []string{"--" + flag.Name}
		if flag.Shorthand != "" {
			spellings = append(spellings, "-"+flag.Shorthand)
		}
		switch {
		case l.own.Knows(spellings[0]) || slices.Contains(leftToAgent, flag.Name):
		case flag.NoOptDefVal == "":
			l.own.Valued = append(l.own.Valued, spellings...)
		default:
			l.own.Switches = append(l.own.Switches, spellings...)
		}
	})
	l.grammar = agent.Overriding(l.own)
	l.args = l.grammar.Parse(argv)

	l.Subcommand = ""
	first := l.args.FirstWord()
	if first >= 0 && !l.args[:first].Has(resumeFlags...) && l.isSubcommand(l.args[first].Value) {
		l.Subcommand = l.args[first].Value
	}
}

func (l *Line) isSubcommand(word string) bool {
	sub := l.table.Subcommand(word)
	return sub != nil && sub.Internal == nil
}

// ownFlags leaves out the flag that resumes, since its value may be missing or stand apart.
func (l *Line) ownFlags() []string { return slices.Concat(l.own.Valued, l.own.Switches) }

// Own returns code's own flags, for the program to parse.
func (l *Line) Own() []string { return l.args.Only(l.ownFlags()...).Words() }

// Others returns how many of the arguments are not code's own flags.
func (l *Line) Others() int { return len(l.args.Without(l.ownFlags()...)) }

// IsForVSCode reports whether the line has nothing that only code has, and something that is VS Code's.
func (l *Line) IsForVSCode() bool {
	onlyOurs := slices.DeleteFunc(slices.Concat(l.ownFlags(), resumeFlags), vscode.HasFlag)
	first := l.args.FirstWord()
	if l.args.Has(onlyOurs...) || first >= 0 && l.isSubcommand(l.args[first].Value) {
		return false
	}
	return vscode.Wants(l.args)
}

// Parts takes the subcommand, the reference and the history's filter out.
// The rest is left for the agent, in its order.
func (l *Line) Parts() (Parts, error) {
	if err := l.refuseTypos(); err != nil {
		return Parts{}, err
	}
	taken := make([]bool, len(l.args))
	ownFlags := l.ownFlags()
	for i, arg := range l.args {
		taken[i] = slices.Contains(ownFlags, arg.Flag)
	}
	if l.Subcommand != "" {
		taken[l.args.FirstWord()] = true
	}

	var parts Parts
	if err := l.takeReference(&parts, taken); err != nil {
		return Parts{}, err
	}
	var filter []string
	startsRun := true
	for i, arg := range l.args {
		switch {
		case taken[i]:
			startsRun = true
		case l.Subcommand == History && arg.IsWord():
			filter = append(filter, arg.Value)
			startsRun = true
		case startsRun:
			parts.Forwarded = append(parts.Forwarded, slices.Clone(arg.Raw))
			startsRun = false
		default:
			last := len(parts.Forwarded) - 1
			parts.Forwarded[last] = append(parts.Forwarded[last], arg.Raw...)
		}
	}
	parts.Filter = strings.Join(filter, " ")
	parts.OpensHistory = parts.OpensHistory || l.Subcommand == History
	return parts, nil
}

// takeReference finds the session that the line names, and marks the arguments that name it as taken.
func (l *Line) takeReference(parts *Parts, taken []bool) error {
	if len(l.args.Only(resumeFlags...)) > 1 {
		return l.program.Usagef("more than one session to resume")
	}
	flag := "--resume"
	var value int
	at := slices.IndexFunc(l.args, func(arg arguments.Arg) bool { return slices.Contains(resumeFlags, arg.Flag) })
	switch {
	case at >= 0:
		flag = l.args[at].Flag
		taken[at] = true
		value = l.valueOf(at, taken)
	case l.Subcommand == Resume, l.Subcommand == Fork:
		value = l.firstFreeWord(taken)
	default:
		return nil
	}
	if value < 0 {
		parts.OpensHistory = true
		return nil
	}
	taken[value] = true
	parts.Reference = l.args[value].Value
	if parts.Reference == "" { // An empty value is an unset shell variable, and no wish for the history.
		return l.program.Usagef("%s needs a reference, and this one is empty", flag)
	}
	return nil
}

// valueOf returns the index of the argument that has a flag's value, or -1. Our own flags may stand between the two.
func (l *Line) valueOf(flag int, taken []bool) int {
	if !l.args[flag].Bare() {
		return flag
	}
	next := slices.Index(taken[flag:], false)
	if next < 0 || !l.args[flag+next].IsWord() {
		return -1
	}
	return flag + next
}

func (l *Line) firstFreeWord(taken []bool) int {
	for i, arg := range l.args {
		if arg.IsWord() && !taken[i] {
			return i
		}
	}
	return -1
}
