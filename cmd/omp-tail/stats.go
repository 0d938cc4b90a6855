package main

import (
	"cmp"
	"context"

	"ompkit/internal/conversation/stats"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/figures"
	"ompkit/internal/ui/render"
	"ompkit/internal/wire"
)

// runStats prints the figures of each session. One that cannot be read to its end costs only its own line.
func (c *command) runStats() error {
	sessions, status, err := c.sessionsToSurvey()
	if err != nil {
		return err
	}
	progress := c.Progress("counting", len(sessions))
	var table [][]render.Cell
	var last stats.Stats
	for i, s := range sessions {
		progress(i)
		counted, err := stats.Count(context.Background(), c.reader, s, c.subagentsOf(s), c.options.SkipDamaged)
		switch {
		case err != nil:
			status = cmp.Or(status, c.Report(err))
		case c.JSON():
			c.ClearProgress()
			if err := wire.JSON(c.Out, counted); err != nil {
				return err
			}
		default:
			table = append(table, figures.Cells(s, counted))
			last = counted
		}
	}
	c.ClearProgress()
	switch {
	case len(table) == 0:
	case len(sessions) == 1:
		_, _ = c.Out.WriteString(figures.InFull(sessions[0], last)) // The last flush reports any error.
	default:
		c.PrintTable(figures.Columns, table)
	}
	return exit.Quietly(cmp.Or(status, c.subagentFaults()))
}
