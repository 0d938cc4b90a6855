package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"ompkit/internal/cli"
	"ompkit/internal/complete"
	"ompkit/internal/files"
	"ompkit/internal/records"
	"ompkit/internal/toolkit"
)

const sessionUsage = `Usage: code session launch [TASK] [--engine E] [--host H | --headless] [-- ARGUMENTS...]
       code session list [--host H]
       code session attach [--last] ID

Launches an agent in some host and keeps a record of that, lists the records, and
leads back to one. A record says what code started. It is not the agent's own
session, which is what omp-sessions lists and code --resume takes.

TASK is one of:
      --prompt TEXT      sent as text, whatever it starts with; - reads stdin
      --skill NAME       one of the agent's skills
      --workflow NAME    one of [sessions.workflows], yours or the project's

      --engine E         claude, omp, codex or cursor; the first installed
      --host H           terminal, tmux, orca, cmux, or the engine's own name,
                         which for claude is its background mode
      --headless         run to the end with no terminal, into a log
      --last             let Codex take its latest thread, which may be another
      --dry-run          print {argv, env, dir} and start nothing
      --format FORMAT    text or json
  -h, --help             print this

launch also takes code's --preset, --vault, --profile, --root, --session-dir and
--no-model-check.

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

// stores returns where the records of launches in a directory are kept.
func stores(kit *toolkit.Kit, dir string) records.Stores {
	own := kit.Env.StateDir()
	if repo := kit.Place(dir).Repo; repo != "" && !kit.Roots.Trust.Refuses(repo) {
		return records.Stores{filepath.Join(repo, files.ProjectDir), own}
	}
	return records.Stores{own}
}

// records returns this repository's and those that are in none.
func (c *command) records() []records.Record {
	all, skipped := stores(c.kit, c.kit.Env.Dir).List()
	for _, skip := range skipped {
		c.Say("skipped %s: %s", skip.Path, skip.Reason)
	}
	return all
}

// agentsStdin returns what an interactive agent is to read.
func (c *command) agentsStdin() *os.File {
	if c.stdinIsSpent && c.terminal != nil {
		return c.terminal
	}
	return os.Stdin
}
