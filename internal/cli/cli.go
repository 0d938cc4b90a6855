// Package cli is what the binaries have in common at the command line.
//
// Results go to stdout and messages to stderr. A message is the program's name,
// then the object at fault in lowercase; the next step follows on indented lines.
package cli

import (
	"bufio"
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"ompkit/internal/cli/complete"
	"ompkit/internal/machine/local"
	"ompkit/internal/roots"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/process"
)

// The flake and the release script read this file too.
//
//go:embed VERSION
var versionLine string

// Program is one run of one binary.
type Program struct {
	Name       string
	Subcommand string // if it has a --help of its own
	Flags      *pflag.FlagSet
	Selector   roots.Selector
	// Out is flushed when the program ends.
	Out *bufio.Writer

	// Values and Operands are what a shell may complete a flag's value, or any other word, with.
	Values   map[string]complete.Source
	Operands complete.Source

	question      *complete.Question // the shell's, if that is all that this run is for
	format        format
	help, version bool
	inspected     bool // a session has been printed in full, so the next needs a gap

	progressShown bool
	warnedOf      map[string]bool // by path

	watchStdout sync.Once
	whole       sync.Mutex // held by Uninterrupted
}

// Main runs a program and exits with its status.
func Main(name string, run func(p *Program, args []string) error) {
	p := &Program{Name: name, Flags: pflag.NewFlagSet(name, pflag.ContinueOnError), Out: bufio.NewWriterSize(os.Stdout, 64<<10)}
	p.warnedOf = map[string]bool{}
	p.Flags.SetOutput(io.Discard)
	p.Flags.Var(&p.format, "format", "")
	p.Flags.BoolVarP(&p.help, "help", "h", false, "")
	p.Flags.BoolVar(&p.version, "version", false, "")

	args := process.Arguments()
	p.Values = complete.ByFlag()
	if last := len(args) - 1; last > 0 && args[0] == complete.Subcommand {
		p.question, args = &complete.Question{Before: args[1:last], Typed: args[last]}, args[1:last]
	}
	err := run(p, args)
	if flushErr := p.Out.Flush(); err == nil {
		err = flushErr
	}
	os.Exit(int(p.Report(err)))
}

// Completing reports whether the arguments are only being typed, so that nothing must be done for them before Parse.
func (p *Program) Completing() bool { return p.question != nil }

// Open returns the user's toolkit, narrowed as the flags say.
func (p *Program) Open() (*local.Machine, error) {
	env, err := environ.Current()
	if err != nil {
		return nil, err
	}
	return local.Open(env, p.Selector)
}

// Parse reads the flags, and answers --help, --version and a shell's question by ending the program.
func (p *Program) Parse(args []string, usage string) error {
	err := p.Flags.Parse(args)
	switch q := p.question; {
	case q != nil: // a line that is being typed need not parse
		q.Flags, q.Usage, q.Values, q.Operands, q.Open = p.Flags, usage, p.Values, p.Operands, p.Open
		return cmp.Or(q.Answer(p.Out), error(&exit.Error{Status: exit.OK}))
	case err != nil:
		return p.Usagef("%v", err)
	case p.help:
		fmt.Fprint(p.Out, usage)
	case p.version:
		fmt.Fprint(p.Out, p.Name, " ", versionLine)
	default:
		return nil
	}
	return &exit.Error{Status: exit.OK}
}

// SelectorUsage is the help for SelectorFlags.
const SelectorUsage = `Selectors:
      --provider NAME    omp, claude, codex, pi, or an adapter of your own
      --profile NAME     default, an OMP profile, or a configured root's name
      --root DIR         a row's root
      --session-dir DIR  an OMP session directory, trusted for this run
`

// SelectorFlags adds the flags that narrow a search.
func (p *Program) SelectorFlags() {
	p.StringFlag(&p.Selector.Agent, "provider")
	p.RootFlags()
}

// RootFlags is SelectorFlags without --provider, which has a meaning of its own to OMP.
func (p *Program) RootFlags() {
	p.StringFlag(&p.Selector.Profile, "profile")
	p.StringFlag(&p.Selector.Root, "root")
	p.StringFlag(&p.Selector.SessionDir, "session-dir")
}

// StringFlag adds a flag that refuses an empty value, which is usually an unset
// shell variable and would otherwise widen a search unnoticed.
func (p *Program) StringFlag(value *string, name string) {
	p.Flags.Func(name, "", func(given string) error {
		if given == "" {
			return exit.Errorf(exit.Usage, "it must not be empty")
		}
		*value = given
		return nil
	})
}

// Usagef returns the error for a wrong command line.
func (p *Program) Usagef(format string, args ...any) error {
	return exit.Errorf(exit.Usage, format, args...).Hint("see %s --help", strings.TrimSpace(p.Name+" "+p.Subcommand))
}

// Report prints an error, and returns the status that goes with it.
func (p *Program) Report(err error) exit.Status { return p.ReportTo(os.Stderr, err) }

// ReportTo is Report for a message that has to be seen wherever stderr leads.
func (p *Program) ReportTo(w io.Writer, err error) exit.Status {
	if err == nil {
		return exit.OK
	}
	failure := exit.From(err)
	if failure.Message != "" {
		p.ClearProgress()
		stderr := bufio.NewWriter(w)
		fmt.Fprintf(stderr, "%s: %s\n", p.Name, printable.Text(failure.Message))
		for _, hint := range failure.Hints {
			fmt.Fprintf(stderr, "  %s\n", printable.Text(hint))
		}
		stderr.Flush()
	}
	return failure.Status
}

// Say prints a message that ends nothing.
func (p *Program) Say(format string, args ...any) {
	p.Report(exit.Errorf(exit.OK, format, args...))
}
