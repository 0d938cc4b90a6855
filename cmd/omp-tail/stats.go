package main

import (
	"cmp"
	"context"

	"ompkit/internal/conversation/survey"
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
	var last survey.Finding
	for found := range c.surveyor(survey.Task{Stats: true})(context.Background(), sessions) {
		progress(found.At)
		switch {
		case found.Stats == nil:
			status = cmp.Or(status, c.Report(found.Err))
		case c.JSON():
			c.ClearProgress()
			if err := wire.JSON(c.Out, found.Stats); err != nil {
				return err
			}
		default:
			table = append(table, figures.Cells(sessions[found.At], *found.Stats))
			last = found
		}
	}
	c.ClearProgress()
	switch {
	case len(table) == 0:
	case len(sessions) == 1 || len(table) == 1 && status == exit.OK:
		_, _ = c.Out.WriteString(figures.InFull(sessions[last.At], *last.Stats)) // A flush reports any error.
	default:
		c.PrintTable(figures.Columns, table)
	}
	return exit.Quietly(cmp.Or(status, c.subagentFaults()))
}
