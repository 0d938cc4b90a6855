package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-isatty"

	"ompkit/internal/board"
	"ompkit/internal/cli"
	"ompkit/internal/machine"
	"ompkit/internal/remote/together"
	"ompkit/internal/roots"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/screen"
	"ompkit/internal/wire"
)

func (c *command) runPs() error {
	if c.Flags.NArg() > 0 {
		return c.Usagef("ps takes no argument; selectors such as --here narrow its list")
	}
	if c.watch && !c.count && !c.JSON() && isatty.IsTerminal(os.Stdout.Fd()) {
		return c.runBoard()
	}
	processes := process.NewTable()
	go processes.OpenFiles()
	if err := c.openMachines(); err != nil {
		return err
	}
	if err := c.checkRoots(); err != nil {
		return err
	}
	open := c.machine.Board()
	open.WholeRows = !c.count
	open.StatesOnly = c.count
	open.Processes = &processes
	if c.watch {
		return c.printChanges(open)
	}
	open.Roots = func() *roots.Set { return c.machine.Roots } // One look need not find them anew.
	all, err := c.machines.Open(open.WholeRows, func() ([]board.Entry, error) { return open.Look(), nil })
	status := cli.Reported(c.Program, all)
	switch {
	case err != nil:
	case c.count:
		err = c.printCounts(all.Items)
	case len(all.Items) == 0 && !c.JSON():
		c.Say("%s", strings.TrimSpace("no open sessions "+c.machine.Narrowed()))
	default:
		err = c.printEntries(all.Items, true)
	}
	return cmp.Or(err, exit.Quietly(status))
}

func (c *command) runBoard() error {
	if err := c.open(); err != nil {
		return err
	}
	if err := c.checkRoots(); err != nil {
		return err
	}
	on, err := screen.Open(cmp.Or(c.terminal, os.Stdout))
	if err != nil {
		return err
	}
	defer on.Close()
	shown := c.launcher.NewMonitor("quit")
	shown.Narrowed = c.machine.Narrowed()
	return shown.Show(on)
}

// printChanges prints all that is open, and from then on whatever changes.
func (c *command) printChanges(open *board.Board) error {
	c.ExitWhenStdoutCloses()
	var before []board.Entry
	isFirst := true
	everywhere := together.New(nil, c.machines, c.machines.Selected)
	everywhere.WholeRows = open.WholeRows
	var absent []machine.Absence
	for entries := range everywhere.WatchOpenWith(context.Background(), open.Watch) {
		absent = c.warnOfNewlyAbsent(absent, everywhere.Absent())
		mayAnswer := func(a machine.Absence) bool { return !a.IsGivenUp }
		if !c.machines.HasHere && len(absent) == len(c.machines.Selected) && !slices.ContainsFunc(absent, mayAnswer) {
			return exit.Quietly(exit.Failure)
		}
		var err error
		switch {
		case c.count && slices.ContainsFunc(absent, func(a machine.Absence) bool { return a.IsAwaited }):
			continue // A count without that machine would be wrong.
		case !c.count:
			err = c.printEntries(board.Changes(before, entries, time.Now()), false)
		case isFirst || !maps.Equal(board.Count(before), board.Count(entries)):
			err = c.printCounts(entries)
		}
		if err := cmp.Or(err, c.Out.Flush()); err != nil {
			return err
		}
		before = entries
		isFirst = false
	}
	return nil
}

// warnOfNewlyAbsent names each machine that has failed since the last call, and returns those that are absent now.
func (c *command) warnOfNewlyAbsent(before, now []machine.Absence) []machine.Absence {
	c.WarnOfMachines()
	for _, a := range now {
		if !a.IsAwaited && !slices.Contains(before, a) {
			c.Say("%s", a.Why)
		}
	}
	return now
}

func (c *command) printCounts(entries []board.Entry) error {
	if c.JSON() {
		return wire.JSONCounts(c.Out, board.Count(entries))
	}
	_, colour := cli.Screen()
	_, err := fmt.Fprintln(c.Out, render.Counts(entries, colour))
	return err
}

// printEntries prints open sessions as JSON Lines or as a table.
func (c *command) printEntries(entries []board.Entry, withHeader bool) error {
	if c.JSON() {
		for i := range entries {
			if err := wire.JSONEntry(c.Out, &entries[i]); err != nil {
				return err
			}
		}
		return nil
	}
	width, colour := cli.Screen()
	// The board has no use for an ID, but a command that is typed next does.
	columns := append(slices.Clone(render.OpenColumns), render.Column{Header: "ID", Optional: true})
	rows := cli.View(c.machine).OpenCells(entries, width)
	for i := range rows {
		rows[i] = append(rows[i], render.Cell{Text: entries[i].ShortID, Style: render.Yellow})
	}
	table := render.Table{Columns: columns, Header: withHeader, Width: width, Colour: colour}
	for _, line := range table.Lines(rows) {
		fmt.Fprintln(c.Out, line)
	}
	return nil
}
