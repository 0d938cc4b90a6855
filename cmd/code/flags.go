package main

import (
	"os"
	"sync/atomic"

	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/launch/dials"
	"ompkit/internal/machine/local"
	"ompkit/internal/preflight"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/ui/launcher"
)

const usage = `Usage: code [ARGUMENTS...]                   the launcher
       code history [--all] [WORDS...]       its history, filtered by the words
       code resume [REF] [ARGUMENTS...]      resume a session at once, or pick one
       code --new [ARGUMENTS...]             start one at once, as the dials say
       code session launch|list|attach       launches in any host; see its --help
       code init bash|zsh|fish               print the shell integration
       code --demo                           try it on made-up sessions

Starts a session of OMP, Claude Code, Codex or pi, or resumes one in its own root
and directory. The launcher's bottom line says what Enter will do, and ? lists the
keys. Rows that are piped to code history replace its list. ARGUMENTS go to the
agent; put a prompt in quotes, or after -- if it is one word. A path, or one of
VS Code's flags or subcommands, goes to the other code on PATH.

  -r, --resume REF       resume this session: [provider:]ID, or its file,
                         or 4 or more of the ID's first or last characters
      --new              start a session at once
      --demo             open the launcher on made-up sessions
      --engine NAME      the agent for a new session
      --preset NAME      one of the config's [presets], or none
      --vault NAME       one of its [vaults], or default for OMP's own login
      --no-model-check   do not ask OMP whether the vault serves the model
      --in DIR           where to run, if the session's directory is gone
      --force            resume although it is running, or has a successor
      --create-profile   let OMP create a profile that does not exist
      --allow-broker     let the project's .env choose OMP's broker
      --use-home         run in a home that may be another agent's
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
	filter    string // for the history
	forwarded []string

	in, engine, preset, vault, grep string

	history, new, demo, force, ignoreCase bool
	all, print, dryRun                    bool
	allowed                               preflight.Allowed

	agentsGrammar arguments.Grammar

	kit               *local.Machine
	remembered        dials.Dials
	dialsFault        error // why they are not known; it stops whatever they would apply to
	agentIsRemembered bool
	launcher          launcher.Launcher
	listed            atomic.Pointer[local.Machine] // that of the last listing

	terminal     *os.File // nil if there is nobody to ask
	stdinIsSpent bool     // on rows or a prompt
}

// launchFlags adds those of every command that can start a session.
func (c *command) launchFlags() {
	c.RootFlags()
	c.StringFlag(&c.engine, "engine")
	c.Flags.BoolVar(&c.allowed.NewProfile, "create-profile", false, "")
	c.Values["engine"] = complete.Agents
	c.setupFlags()
}

// setupFlags adds those that also apply to a session that is settled already.
func (c *command) setupFlags() {
	c.StringFlag(&c.preset, "preset")
	c.StringFlag(&c.vault, "vault")
	c.Flags.BoolVar(&c.dryRun, "dry-run", false, "")
	c.Flags.BoolVar(&c.allowed.Unchecked, "no-model-check", false, "")
	c.Flags.BoolVar(&c.allowed.ProjectBroker, "allow-broker", false, "")
	c.Flags.BoolVar(&c.allowed.SharedHome, "use-home", false, "")
	c.Values["preset"], c.Values["vault"] = presets, vaults
}

// resumeFlags adds the answers to what a resume may ask.
func (c *command) resumeFlags() {
	c.StringFlag(&c.in, "in")
	c.Flags.BoolVar(&c.force, "force", false, "")
	c.Values["in"] = complete.Files
}

// declareFlags adds those of the launcher and of --resume and --new.
func (c *command) declareFlags() {
	c.launchFlags()
	c.resumeFlags()
	c.StringFlag(&c.grep, "grep")
	c.Flags.BoolVar(&c.all, "all", false, "")
	c.Flags.BoolVar(&c.demo, "demo", false, "")
	c.Flags.BoolVar(&c.new, "new", false, "")
	c.Flags.StringP("resume", "r", "", "") // takeReference reads this flag, which is declared for the shell's sake.
	c.Values["resume"] = complete.Sessions
}

// checkCombination refuses flags that contradict each other.
func (c *command) checkCombination() error {
	switch {
	case c.demo && c.ref != "":
		return c.Usagef("--demo opens the launcher, and takes no reference")
	case c.new && (c.history || c.ref != "" || c.demo):
		return c.Usagef("--new starts a session at once, so it goes with no other way to choose one")
	case c.grep != "" && (!c.history || c.ref != "" || c.demo):
		return c.Usagef("--grep narrows the history: code history --grep REGEXP")
	case c.filter != "" && c.ref != "":
		return c.Usagef("the words after history filter its list, and --resume REF opens none")
	case c.new && c.in != "":
		return c.Usagef("--in is for a session whose directory is gone; a new one starts in the current directory")
	case c.engine != "" && c.ref != "":
		return c.Usagef("--engine is for a new session; name the agent of this one as provider:ID")
	}
	return nil
}
