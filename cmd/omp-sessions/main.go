// Command omp-sessions lists the sessions of every coding agent, nearest first.
package main

import (
	"cmp"

	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
)

func main() { cli.Main("omp-sessions", commands) }

// options are the values of the flags.
type options struct {
	listRoots, subagents bool
	limit                uint
}

func commands(p *cli.Program) *cli.Command {
	var o options
	flags := []cli.Flag{
		{
			Name: "cwd", Value: "DIR", Help: "take DIR for the current directory, also for --here",
			Into: cli.Text(&p.Filter.Dir), Complete: complete.Files,
		},
		{Name: "limit", Short: "n", Value: "N", Help: "print only the first N", Into: cli.Uint(&o.limit)},
		{Name: "subagents", Help: "list each session's sub-agents under it", Into: cli.Switch(&o.subagents)},
		{Name: "roots", Help: "list the roots instead, and what each one skipped", Into: cli.Switch(&o.listRoots)},
	}
	return &cli.Command{
		Synopsis: []string{
			"omp-sessions [--cwd DIR] [-n N] [--subagents] [SELECTORS]",
			"omp-sessions --roots [SELECTORS]",
		},
		About: `Lists the sessions of all your coding agents in every trusted root: this
directory's first, then this repository's, each newest first. It prints a table
on a terminal and JSON Lines in a pipe, and never any conversation.`,
		Flags: append(flags, p.SelectorFlags()...),
		Examples: []string{
			"omp-sessions --here",
			"omp-sessions --branch main --since 3d --interactive",
			"omp-sessions --provider claude -n 5",
			"omp-sessions | jq -r 'select(.cwd_missing) | .path'",
		},
		Run: func() error { return run(p, o) },
	}
}

func run(p *cli.Program, o options) error {
	if p.Flags.NArg() > 0 {
		return p.Usagef("unexpected argument %q; omp-resolve looks up one session", p.Flags.Arg(0))
	}

	m, err := p.Open()
	if err != nil {
		return err
	}
	if o.listRoots {
		return printRoots(p, m)
	}
	if err := m.Roots.Check(); err != nil {
		return err
	}

	dir := m.Env.Abs(cmp.Or(p.Filter.Dir, "."))
	rows, _ := m.Rank(m.Selected(), dir)
	p.WarnSkipped(m.Catalog().Faults())
	if len(rows) == 0 && !p.JSON() {
		p.Say("%s", cmp.Or(m.WhyNoneSelected(), "no sessions; --roots shows where they were looked for"))
		return nil
	}
	if p.Flags.Changed("limit") {
		rows = rows[:min(o.limit, uint(len(rows)))]
	}
	if o.subagents {
		rows = m.WithSubagents(rows, dir)
		p.WarnSkipped(m.Catalog().Subagents.Faults())
	}
	return p.PrintRows(cli.View(m), rows)
}
