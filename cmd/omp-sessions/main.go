// Command omp-sessions lists the sessions of every coding agent, nearest first.
package main

import (
	"cmp"
	"slices"
	"strings"

	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/machine/local"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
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
		{Name: "roots", Help: "say where it looks, and why a session may be missing", Into: cli.Switch(&o.listRoots)},
	}
	return &cli.Command{
		Synopsis: []string{
			"omp-sessions [--cwd DIR] [-n N] [--subagents] [SELECTORS]",
			"omp-sessions --roots [SELECTORS]",
		},
		About: `Lists the sessions of all your coding agents in every trusted root: this
directory's first, then this repository's, each newest first. It prints a table
on a terminal and JSON Lines in a pipe, and never any conversation.`,
		Flags: slices.Concat(flags, p.SelectorFlags(), p.MachineFlag()),
		Notes: `As text, --roots also names the agents' programs, the config in use, and any
records in recent sessions that ompkit does not know. As JSON it is the roots.`,
		Examples: []string{
			"omp-sessions --here",
			"omp-sessions --branch main --since 3d --interactive",
			"omp-sessions --provider claude -n 5",
			"omp-sessions --on all --running",
			"omp-sessions --roots --provider claude",
			"omp-sessions | jq -r 'select(.cwd_missing) | .path'",
		},
		Run: func() error { return run(p, o) },
	}
}

func run(p *cli.Program, o options) error {
	if p.Flags.NArg() > 0 {
		return p.Usagef("unexpected argument %q; omp-resolve looks up one session", p.Flags.Arg(0))
	}

	machines, err := p.OpenAll()
	if err != nil {
		return err
	}
	m := machines.Here
	switch {
	case o.listRoots && machines.Selected != nil:
		return p.Usagef("--roots is for one machine; run omp-sessions --roots there")
	case o.listRoots:
		return printRoots(p, m)
	}

	asked := protocol.List{Subagents: o.subagents}
	if p.Flags.Changed("limit") {
		asked.Limit = &o.limit
	}
	all, err := machines.List(asked, func() ([]session.Row, error) { return listHere(p, m, asked) })
	status := cli.Reported(p, all)
	switch {
	case err != nil:
		return err
	case len(all.Items) > 0 || p.JSON() || asked.Limit != nil && o.limit == 0:
		err = p.PrintRows(cli.View(m), all.Items)
	case machines.Selected != nil:
		p.Say("%s", strings.TrimSpace("no sessions "+m.Narrowed()))
	default:
		p.Say("%s", cmp.Or(m.WhyNoneSelected(), "no sessions; --roots shows where they were looked for"))
	}
	return cmp.Or(err, exit.Quietly(status))
}

func listHere(p *cli.Program, m *local.Machine, asked protocol.List) ([]session.Row, error) {
	if err := m.Roots.Check(); err != nil {
		return nil, err
	}
	dir := m.Env.Abs(cmp.Or(p.Filter.Dir, "."))
	rows, _ := m.Rank(m.Selected(), dir)
	p.WarnSkipped(m.Catalog().Faults())
	if asked.Limit != nil {
		rows = rows[:min(*asked.Limit, uint(len(rows)))]
	}
	if asked.Subagents {
		rows = m.WithSubagents(rows, dir)
		p.WarnSkipped(m.Catalog().Subagents.Faults())
	}
	return rows, nil
}
