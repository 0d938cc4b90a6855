package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ompkit/internal/cli"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/remote"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
	"ompkit/internal/wire"
)

func hostOf(r records.Record) string { return cmp.Or(string(r.Host), host.None) }

// records returns this repository's launches, or those of every one, and names the files that it could not read.
func (c *command) records(everywhere bool) []records.Record {
	found, skipped := c.machine.Records(everywhere)
	for _, skip := range skipped {
		c.Say("skipped %s: %s", skip.Path, skip.Reason)
	}
	return found
}

// launches returns those of the selected machines.
func (c *command) launches(asked protocol.Launches) (remote.Gathered[records.Listed], error) {
	here := func() []records.Listed { return c.machine.Listed(c.records(asked.All), asked.Titles) }
	return c.machines.Launches(asked, here)
}

func (c *command) runList() error {
	if c.Flags.NArg() > 0 {
		return c.Usagef("session list takes no argument")
	}
	if err := c.open(); err != nil {
		return err
	}
	only := strings.ToLower(c.onlyHost)
	hosts := listedHosts(c.machine)
	if only != "" && !slices.Contains(hosts, only) {
		return c.Usagef("unknown host %q; the hosts are %s", c.onlyHost, strings.Join(hosts, ", "))
	}
	found, err := c.launches(protocol.Launches{All: c.all, Titles: !c.JSON()})
	status := cli.Reported(c.Program, found)
	all := slices.DeleteFunc(found.Items, func(l records.Listed) bool { return only != "" && hostOf(l.Record) != only })
	switch {
	case err != nil:
	case len(all) > 0:
		err = c.printRecords(all...)
	case c.JSON(): // On stdout these words would be taken for JSON.
		c.Say("(no sessions)")
	default:
		fmt.Fprintln(c.Out, "(no sessions)")
	}
	if err == nil && len(all) == 0 && !c.all && !c.JSON() {
		c.Say("--all lists other repositories' launches too")
	}
	return cmp.Or(err, exit.Quietly(status))
}

var recordColumns = []render.Column{
	{Header: "LAUNCH"}, {Header: "STATE"}, render.MachineColumn, {Header: "ENGINE"}, {Header: "HOST"},
	{Header: "AGE", Right: true, Optional: true},
	{Header: "TITLE", Min: 14, Max: 72, Main: true},
	{Header: "DIRECTORY", Min: 14, Max: 96, Optional: true, KeepEnd: true},
	{Header: "WORKFLOW", Min: 12, Max: 24, Optional: true}, {Header: "SESSION", Optional: true},
}

// printStarted prints the records of launches on this machine.
func (c *command) printStarted(started ...records.Record) error {
	return c.printRecords(c.machine.Listed(started, !c.JSON())...)
}

func (c *command) printRecords(all ...records.Listed) error {
	if c.JSON() {
		for _, l := range all {
			if err := wire.JSON(c.Out, l); err != nil {
				return err
			}
		}
		return nil
	}
	view := c.launcher.View
	view.NamesMachines = slices.ContainsFunc(all, func(l records.Listed) bool { return l.Machine != "" })
	var rows [][]render.Cell
	for _, l := range records.LatestOfEach(all) {
		rows = append(rows, recordCells(l, view))
	}
	c.PrintTable(recordColumns, rows)
	return nil
}

func recordCells(r records.Listed, view render.View) []render.Cell {
	var title render.Cell
	if r.Title != nil {
		title = render.Title(&session.Session{Title: *r.Title})
	}
	dir := r.Cwd
	if r.Machine == "" {
		dir = printable.Tilde(dir, view.Home)
	}
	const shortLength = 8
	shortID := r.HostSessionID[max(len(r.HostSessionID)-shortLength, 0):]
	return []render.Cell{
		{Text: r.ID, Style: render.Yellow},
		stateCell(r),
		view.Machine(r.Machine),
		{Text: r.Agent, Style: render.Cyan},
		{Text: hostOf(r.Record)},
		{Text: printable.Age(r.StartedAt, view.Now), Style: render.Faint},
		title,
		{Text: dir},
		{Text: string(r.Workflow)},
		{Text: string(shortID), Style: render.Faint},
	}
}

var stateStyles = map[records.State]render.Style{records.Running: render.Green, records.Died: render.Red}

func stateCell(r records.Listed) render.Cell {
	state := r.State
	if state == records.Ended && r.ExitCode != nil && *r.ExitCode != 0 {
		return render.Cell{Text: fmt.Sprintf("%s (%d)", state, *r.ExitCode), Style: render.Red}
	}
	return render.Cell{Text: string(state), Style: stateStyles[state]}
}
