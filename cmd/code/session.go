package main

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"

	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/launch/records"
	"ompkit/internal/sys/repo"
)

const sessionUsage = `Usage: code session launch [TASK] [--engine E] [--host H | --headless] [-- ARGUMENTS...]
       code session list [--host H] [--all]
       code session attach [--last] LAUNCH

Launches an agent in some host and keeps a record of that, lists the records, and
leads back to one. A record says what code started. It is not the agent's own
session, which is what omp-sessions lists and code --resume takes.

TASK is one of:
      --prompt TEXT      sent as text, whatever it starts with; - reads stdin
      --skill NAME       one of the agent's skills
      --workflow NAME    one of [sessions.workflows], yours or the project's

      --allow-prompt     allow a project's prompt, until it changes
      --engine E         omp, claude, codex, pi or cursor; as for code --new
      --host H           terminal, tmux, orca, cmux, or the engine's own name,
                         which for claude is its background mode
      --headless         run to the end with no terminal, into a log
      --all              list other repositories' launches too
      --last             let Codex take its latest thread, which may be another
      --dry-run          print {argv, env, dir} and start nothing
      --format FORMAT    text or json
  -h, --help             print this

launch also takes the flags of code --new, and attach, where it resumes, those of
code --resume other than the selectors.

Examples:
  code session launch --workflow review
  git diff | code session launch --engine codex --headless --prompt -
  code session list | jq -r 'select(.state == "died").id'
  code session attach k7f2
`

// runSession runs "code session", whose flags are all its own and so are read in the usual way.
func runSession(p *cli.Program, args []string) error {
	c := &command{Program: p, terminal: cli.OpenTerminal()}
	verbs := map[string]func([]string) error{"launch": c.runLaunch, "list": c.runList, "attach": c.runAttach}
	if len(args) > 0 && verbs[args[0]] != nil {
		return verbs[args[0]](args[1:])
	}
	p.Operands = complete.Words(slices.Sorted(maps.Keys(verbs))...)
	if err := p.Parse(args, sessionUsage); err != nil {
		return err
	}
	return p.Usagef("session is followed by launch, list or attach")
}

// records returns this repository's and those that are in none. With all, it adds
// those of each repository that has a session, which spares keeping a list of them.
func (c *command) records(all bool) []records.Record {
	places := []*repo.Place{c.kit.Place(c.kit.Env.Dir)}
	if all {
		rows, _ := c.kit.Rank(c.kit.Catalog().Selected(), c.kit.Env.Dir)
		for _, row := range rows {
			places = append(places, row.Place)
		}
	}
	repositories := map[string]bool{}
	for _, place := range places {
		// Where the git directory lies apart, a linked worktree takes that for the main checkout.
		repositories[place.Repo], repositories[strings.TrimSuffix(place.GitDir, "/.git")] = true, true
	}
	var known records.Stores
	for repository := range repositories {
		known = append(known, c.kit.Stores(repository)...)
	}
	slices.Sort(known)
	found, skipped := slices.Compact(known).List()
	for _, skip := range skipped {
		c.Say("skipped %s: %s", skip.Path, skip.Reason)
	}
	return found
}

// agentsStdin returns what an interactive agent is to read.
func (c *command) agentsStdin() *os.File {
	switch {
	case !c.stdinIsSpent || c.terminal == nil:
		return os.Stdin
	case isatty.IsTerminal(os.Stdout.Fd()): // OMP names its breadcrumb after stdin, and /dev/tty is the name of every terminal.
		return os.Stdout
	}
	return c.terminal
}
