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
	"time"

	"github.com/spf13/pflag"

	"ompkit/internal/cli/complete"
	"ompkit/internal/machine/local"
	"ompkit/internal/remote"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/roots"
	"ompkit/internal/session/filter"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/process"
	"ompkit/internal/ui/render"
)

// The flake and the release script read this file too.
//
//go:embed VERSION
var versionLine string

// Release returns ompkit's version.
func Release() string { return strings.TrimSpace(versionLine) }

// Program is one run of one binary.
type Program struct {
	Name     string
	Flags    *pflag.FlagSet
	Selector roots.Selector
	Filter   filter.Filter
	// On has the names after --on, or is nil.
	On []string
	// Out is flushed when the program ends.
	Out *bufio.Writer

	// Operands is what a shell may complete a word with that is no flag. A Command's Read may narrow it.
	Operands complete.Source

	machines *remote.Group
	// askedAs is what the user calls this machine, if they are on another.
	askedAs string
	// given has each flag as it was read, in order.
	given []givenFlag

	values   map[string]complete.Source // These complete each flag's value.
	helpPage *Command

	// question is the shell's, if this run is only to complete a word.
	question *complete.Question

	format        format
	help, version bool
	inspected     bool // A session has been printed in full, so the next needs a gap.

	progressShown bool
	warnedOf      map[string]bool // Its keys are the paths of skipped files.

	watchStdout sync.Once
	whole       sync.Mutex // Uninterrupted holds it.
}

// Main runs a program by its table of commands, and exits with its status.
func Main(name string, table func(*Program) *Command) {
	p := &Program{
		Name:     name,
		Flags:    pflag.NewFlagSet(name, pflag.ContinueOnError),
		Out:      bufio.NewWriterSize(os.Stdout, 64<<10),
		format:   format{choices: []string{"text", "json"}},
		warnedOf: map[string]bool{},
	}
	p.Flags.SetOutput(io.Discard)
	p.askedAs = os.Getenv(protocol.NameVariable)
	os.Unsetenv(protocol.NameVariable) // It does not hold for what an agent runs.

	args := process.Arguments()
	last := len(args) - 1
	if last > 0 && args[0] == complete.Subcommand {
		p.question = &complete.Question{Before: args[1:last], Typed: args[last]}
		args = p.question.Before
	}
	err := p.dispatch(table(p), args)
	flushErr := p.Out.Flush()
	p.CloseMachines()
	os.Exit(int(p.Report(cmp.Or(err, flushErr))))
}

// Completing reports whether the arguments are only being typed, so that nothing must be done for them before Parse.
func (p *Program) Completing() bool { return p.question != nil }

// Open returns the user's machine, narrowed as the flags say.
func (p *Program) Open() (*local.Machine, error) {
	PaceCollection()
	env, err := environ.Current()
	if err != nil {
		return nil, err
	}
	m, err := local.Open(env, p.Selector)
	if err != nil {
		return nil, err
	}
	m.Narrow(p.Filter)
	return m, nil
}

// View returns how a machine's sessions are shown now.
func View(m *local.Machine) render.View {
	return render.View{Home: files.Canonical(m.Env.Home), Now: time.Now(), Recipe: m.Recipe}
}

// Usagef returns the error for a wrong command line.
func (p *Program) Usagef(format string, args ...any) error {
	return exit.Errorf(exit.Usage, format, args...).Hint("see %s --help", strings.TrimSpace(p.Name+" "+p.helpPage.Name))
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
		failure = p.forUser(failure)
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
