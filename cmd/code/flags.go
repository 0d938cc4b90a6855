package main

import (
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/pflag"

	"ompkit/internal/agent/omp"
	"ompkit/internal/cli"
	"ompkit/internal/complete"
	"ompkit/internal/dials"
	"ompkit/internal/launcher"
	"ompkit/internal/toolkit"
	"ompkit/internal/vscode"
)

const usage = `Usage: code [ARGUMENTS...]                   the launcher
       code history [--all] [--print]        the launcher with its history open
       code --resume REF [ARGUMENTS...]      resume a session at once
       code --new [ARGUMENTS...]             start one at once, as the dials say
       code session launch|list|attach       launches in any host; see its --help
       code init bash|zsh|fish               print the shell integration
       code --demo                           try it on made-up sessions

Starts a session of OMP, Claude Code, Codex or pi, or resumes one in its own root
and directory. The launcher's bottom line says what Enter will do, and ? lists the
keys. Rows that are piped to code history replace its list. ARGUMENTS go to the
agent, and a path or one of VS Code's flags to the other code on PATH.

  -r, --resume REF       resume this session: [provider:]ID, or its file,
                         or 4 or more of the ID's first or last characters
      --new              start a session at once
      --demo             open the launcher on made-up sessions
      --engine NAME      the agent for a new session
      --preset NAME      one of the config's [presets], or none
      --vault NAME       one of its [vaults], or default for OMP's own login
      --no-model-check   do not ask OMP whether the vault serves the model
      --in DIR           where to run, if the session's directory is gone
      --force            resume although the session is running
      --dry-run          print {argv, env, dir} and start no session
      --all              open the history on all sessions
      --grep REGEXP      open it on those that say this; -i ignores case
      --print            with history: print the chosen row instead
      --profile NAME     start in, or look only in, this profile or named root
      --root DIR         the same for a row's root
      --session-dir DIR  the same for an OMP session directory
      --format FORMAT    text or json, for --print
  -h, --help             print this
      --version          print the version

Examples:
  code
  code --preset cheap --vault work --profile work
  code --resume claude:7e77a3b19 --model opus
  omp-sessions --provider codex | code history
  code history --grep 'rate limit'
  code history --print | jq -r .path
`

// subcommands have flags of their own, and so come first. history takes the launcher's, in any order.
var subcommands = map[string]func(*cli.Program, []string) error{"session": runSession, "init": runInit}

// command is one run of code.
type command struct {
	*cli.Program
	ref       string
	forwarded []string

	in, engine, preset, vault, grep string

	history, new, demo, force, ignoreCase bool
	all, print, dryRun, unchecked         bool

	kit        *toolkit.Kit
	remembered dials.Dials
	launcher   launcher.Launcher
	listed     atomic.Pointer[toolkit.Kit] // that of the last listing

	terminal     *os.File // nil if there is nobody to ask
	stdinIsSpent bool     // on rows or a prompt
}

// switches are code's own flags that take no value.
var switches = []string{"--all", "--dry-run", "--demo", "--new", "--no-model-check", "--force", "--ignore-case"}

// meantForVSCode reports whether a command line has nothing of ours, and something of its.
func meantForVSCode(argv []string) bool {
	args := omp.Parse(argv, switches...)
	first := args.FirstWord()
	subcommand := first >= 0 && slices.Contains([]string{"history", "help", "session", "init"}, args[first].Value)
	ours := []string{"--resume", "--session", "--grep", "--engine", "--preset", "--vault", "--all", "--dry-run", "--demo", "--new", "--no-model-check"}
	return !subcommand && !args.Has(ours...) && vscode.Wants(args)
}

// launchFlags adds those of every command that can start a session.
func (c *command) launchFlags() {
	c.RootFlags()
	c.StringFlag(&c.engine, "engine")
	c.Values["engine"] = complete.Providers
	c.setupFlags()
}

// setupFlags adds those that also apply to a session that is settled already.
func (c *command) setupFlags() {
	c.StringFlag(&c.preset, "preset")
	c.StringFlag(&c.vault, "vault")
	c.Flags.BoolVar(&c.dryRun, "dry-run", false, "")
	c.Flags.BoolVar(&c.unchecked, "no-model-check", false, "")
	c.Values["preset"], c.Values["vault"] = presets, vaults
}

// resumeFlags adds the answers to what a resume may ask.
func (c *command) resumeFlags() {
	c.StringFlag(&c.in, "in")
	c.Flags.BoolVar(&c.force, "force", false, "")
	c.Values["in"] = complete.Files
}

// parse separates code's flags from the agent's. It reads them all by OMP's
// grammar, so that in "--system-prompt --dry-run" the second word stays a value.
func parse(p *cli.Program, argv []string) (*command, error) {
	c := &command{Program: p}
	c.launchFlags()
	c.resumeFlags()
	p.StringFlag(&c.grep, "grep")
	p.Flags.BoolVar(&c.all, "all", false, "")
	p.Flags.BoolVar(&c.demo, "demo", false, "")
	p.Flags.BoolVar(&c.new, "new", false, "")
	own := []string{"-h"}

	args := omp.Parse(argv, switches...)
	first := args.FirstWord()
	subcommand := ""
	if first >= 0 && !args[:first].Has(omp.ResumeFlags...) {
		subcommand = args[first].Value
	}
	if subcommands[subcommand] != nil {
		return nil, p.Usagef("%s comes first, ahead of its flags", subcommand)
	}
	if subcommand == "help" {
		return nil, p.Parse([]string{"--help"}, usage)
	}
	if c.history = subcommand == "history"; c.history {
		args = slices.Delete(args, first, first+1)
	}
	if c.history || args.Has("--demo") { // elsewhere, --print is the agent's
		p.Flags.BoolVar(&c.print, "print", false, "")
	}
	if args.Has("--grep") { // and so is -i
		p.Flags.BoolVarP(&c.ignoreCase, "ignore-case", "i", false, "")
		own = append(own, "-i")
	}
	p.Flags.VisitAll(func(flag *pflag.Flag) { own = append(own, "--"+flag.Name) })

	// takeReference reads this one. It is declared for the shell's sake.
	p.Flags.StringP("resume", "r", "", "")
	if p.Values["resume"], p.Operands = complete.Sessions, complete.Files; len(argv) == 0 {
		p.Operands.List = complete.Words("history", "session", "init").List
	}

	var ownWords []string
	for _, arg := range args {
		if slices.Contains(own, arg.Flag) {
			ownWords = append(ownWords, arg.Raw...)
		}
	}
	if err := p.Parse(ownWords, usage); err != nil {
		return nil, err
	}
	return c, c.takeReference(args.Without(own...))
}

func (c *command) takeReference(args omp.Args) error {
	isResume := func(arg omp.Arg) bool { return slices.Contains(omp.ResumeFlags, arg.Flag) }
	if at := slices.IndexFunc(args, isResume); at >= 0 {
		end := at + 1
		bare := args[at].Bare()
		if bare && end < len(args) && args[end].Flag == "" {
			end++ // one of code's own flags stood between the flag and its value
		}
		c.ref = args[end-1].Value
		// A bare flag asks for the picker, but an empty value is an unset shell variable.
		if c.ref == "" && (end > at+1 || !bare) {
			return c.Usagef("%s needs a reference, and this one is empty", args[at].Flag)
		}
		args, c.history = slices.Delete(args, at, end), c.history || c.ref == ""
	}
	c.forwarded = args.Words()
	switch {
	case slices.ContainsFunc(args, isResume):
		return c.Usagef("more than one session to resume")
	case c.demo && c.ref != "":
		return c.Usagef("--demo opens the launcher, and takes no reference")
	case c.new && (c.history || c.ref != "" || c.demo):
		return c.Usagef("--new starts a session at once, so it goes with no other way to choose one")
	case c.grep != "" && (!c.history || c.ref != "" || c.demo):
		return c.Usagef("--grep narrows the history: code history --grep REGEXP")
	case c.new && c.in != "":
		return c.Usagef("--in is for a session whose directory is gone; a new one starts in the current directory")
	case c.engine != "" && c.ref != "":
		return c.Usagef("--engine is for a new session; name the agent of this one as provider:ID")
	}
	return nil
}
