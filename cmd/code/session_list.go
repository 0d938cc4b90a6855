package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/session"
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
	all := slices.DeleteFunc(c.records(c.all), func(r records.Record) bool { return only != "" && hostOf(r) != only })
	switch {
	case len(all) > 0:
		return c.printRecords(all...)
	case c.JSON(): // On stdout these words would be taken for JSON.
		c.Say("(no sessions)")
	default:
		fmt.Fprintln(c.Out, "(no sessions)")
	}
	return nil
}

var recordColumns = []render.Column{
	{Header: "LAUNCH"}, {Header: "STATE"}, {Header: "ENGINE"}, {Header: "HOST"},
	{Header: "AGE", Right: true, Optional: true},
	{Header: "TITLE", Min: 14, Max: 72, Main: true},
	{Header: "DIRECTORY", Min: 14, Max: 96, Optional: true, KeepEnd: true},
	{Header: "WORKFLOW", Min: 12, Max: 24, Optional: true}, {Header: "SESSION", Optional: true},
}

func (c *command) printRecords(all ...records.Record) error {
	if c.JSON() {
		for _, r := range all {
			if err := wire.JSON(c.Out, struct {
				records.Record
				State records.State `json:"state"`
			}{r, r.State()}); err != nil {
				return err
			}
		}
		return nil
	}
	view := c.launcher.View
	titles := c.titlesOf(all)
	var rows [][]render.Cell
	for _, r := range records.LatestOfEach(all) {
		rows = append(rows, recordCells(r, titles[r.Key()], view))
	}
	c.PrintTable(recordColumns, rows)
	return nil
}

// titlesOf returns the titles of the launches' sessions, by the keys that records have.
func (c *command) titlesOf(all []records.Record) map[session.Key]render.Cell {
	titles := map[session.Key]render.Cell{}
	if !slices.ContainsFunc(all, func(r records.Record) bool { return r.HostSessionID != "" }) {
		return titles
	}
	for _, s := range c.machine.Catalog().Sessions {
		for _, root := range s.Roots {
			titles[session.Key{Agent: s.Agent, Root: root.Dir, ID: s.ID}] = render.Title(s)
		}
	}
	return titles
}

func recordCells(r records.Record, title render.Cell, view render.View) []render.Cell {
	const shortLength = 8
	shortID := r.HostSessionID[max(len(r.HostSessionID)-shortLength, 0):]
	return []render.Cell{
		{Text: r.ID, Style: render.Yellow},
		stateCell(r),
		{Text: r.Agent, Style: render.Cyan},
		{Text: hostOf(r)},
		{Text: printable.Age(r.StartedAt, view.Now), Style: render.Faint},
		title,
		{Text: printable.Tilde(r.Cwd, view.Home)},
		{Text: string(r.Workflow)},
		{Text: string(shortID), Style: render.Faint},
	}
}

var stateStyles = map[records.State]render.Style{records.Running: render.Green, records.Died: render.Red}

func stateCell(r records.Record) render.Cell {
	state := r.State()
	if state == records.Ended && r.ExitCode != nil && *r.ExitCode != 0 {
		return render.Cell{Text: fmt.Sprintf("%s (%d)", state, *r.ExitCode), Style: render.Red}
	}
	return render.Cell{Text: string(state), Style: stateStyles[state]}
}
