// Command omp-sessions lists the sessions of every coding agent, nearest first.
package main

import (
	"cmp"
	"slices"

	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/session"
)

const usage = `Usage: omp-sessions [--here] [--cwd DIR] [-n N] [SELECTORS]
       omp-sessions --roots [SELECTORS]

Lists the sessions of OMP, Claude Code, Codex and pi in every trusted root: this
directory's first, then this repository's, each newest first. It prints a table
on a terminal and JSON Lines in a pipe, and never any conversation.

      --here             leave out sessions from unrelated directories
      --cwd DIR          rank for DIR instead of the current directory
  -n, --limit N          print only the first N
      --roots            list the roots instead, and what each one skipped
      --format FORMAT    text or json
  -h, --help             print this
      --version          print the version

` + cli.SelectorUsage + `
Examples:
  omp-sessions --here
  omp-sessions --provider claude -n 5
  omp-sessions | jq -r 'select(.cwd_missing) | .path'
`

func main() { cli.Main("omp-sessions", run) }

func run(p *cli.Program, args []string) error {
	var dir string
	p.SelectorFlags()
	p.StringFlag(&dir, "cwd")
	p.Values["cwd"] = complete.Files
	here := p.Flags.Bool("here", false, "")
	limit := p.Flags.UintP("limit", "n", 0, "")
	listRoots := p.Flags.Bool("roots", false, "")
	if err := p.Parse(args, usage); err != nil {
		return err
	}
	if p.Flags.NArg() > 0 {
		return p.Usagef("unexpected argument %q; omp-resolve looks up one session", p.Flags.Arg(0))
	}

	kit, err := p.Open()
	if err != nil {
		return err
	}
	if *listRoots {
		return printRoots(p, kit)
	}
	if err := kit.Roots.Check(); err != nil {
		return err
	}

	rows, _ := kit.Rank(kit.Catalog().Selected(), kit.Env.Abs(cmp.Or(dir, ".")))
	all := len(rows)
	if *here {
		rows = slices.DeleteFunc(rows, func(row session.Row) bool { return row.Relation == session.Elsewhere })
	}
	p.WarnSkipped(kit.Catalog().Faults())
	switch {
	case p.JSON():
	case all == 0:
		p.Say("no sessions; --roots shows where they were looked for")
		return nil
	case len(rows) == 0:
		p.Say("no sessions here; without --here there are %d", all)
		return nil
	}
	if p.Flags.Changed("limit") {
		rows = rows[:min(*limit, uint(len(rows)))]
	}
	return p.PrintRows(kit.View(), rows)
}
