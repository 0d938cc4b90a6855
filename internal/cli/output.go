package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
	"golang.org/x/term"

	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/ui/render"
	"ompkit/internal/wire"
)

// format is the value of --format. If none is chosen, it depends on where stdout leads.
type format struct {
	chosen  string
	choices []string
}

func (f *format) String() string { return f.chosen }
func (f *format) Type() string   { return strings.Join(f.choices, "|") }

func (f *format) Set(value string) error {
	f.chosen = strings.ToLower(value)
	if !slices.Contains(f.choices, f.chosen) {
		return errors.New("it must be " + f.describe())
	}
	return nil
}

func (f *format) describe() string {
	last := len(f.choices) - 1
	return strings.Join(f.choices[:last], ", ") + " or " + f.choices[last]
}

// OfferFormat adds a value of --format, besides text and json.
func (p *Program) OfferFormat(name string) { p.format.choices = append(p.format.choices, name) }

// Format returns the value of --format, or "".
func (p *Program) Format() string { return p.format.chosen }

// JSON reports whether results are to be JSON Lines.
func (p *Program) JSON() bool {
	return p.Format() == "json" || p.Format() == "" && !isatty.IsTerminal(os.Stdout.Fd())
}

// ColourAllowed reports whether the user has not asked to do without colour.
func ColourAllowed() bool { return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" }

// Screen returns stdout's width and whether to colour it; 0 and false if it is no terminal.
func Screen() (width int, colour bool) {
	if !isatty.IsTerminal(os.Stdout.Fd()) {
		return 0, false
	}
	width, _, _ = term.GetSize(int(os.Stdout.Fd()))
	return width, ColourAllowed()
}

// PrintTable prints a table that fits stdout.
func (p *Program) PrintTable(columns []render.Column, rows [][]render.Cell) {
	width, colour := Screen()
	table := render.Table{Columns: columns, Header: true, Width: width, Colour: colour}
	for _, line := range table.Lines(rows) {
		fmt.Fprintln(p.Out, line)
	}
}

// PrintRows prints sessions as JSON Lines or as a table.
func (p *Program) PrintRows(view render.View, rows []session.Row) error {
	if p.JSON() {
		return wire.JSONRows(p.Out, rows)
	}
	view.NamesMachines = slices.ContainsFunc(rows, func(row session.Row) bool { return row.Far != nil })
	cells := make([][]render.Cell, len(rows))
	for i, row := range rows {
		cells[i] = view.Line(row).Cells()
	}
	p.PrintTable(render.SessionColumns, cells)
	return nil
}

// PrintRow prints one session as a line of JSON or in full as text.
func (p *Program) PrintRow(view render.View, row session.Row) error {
	if p.JSON() {
		return wire.JSONRow(p.Out, &row)
	}
	if p.inspected {
		fmt.Fprintln(p.Out)
	}
	p.inspected = true
	_, err := p.Out.WriteString(view.Inspect(row))
	return err
}

// WarnSkipped names the files that could not be read, each once in a run. Many with one cause are summed up.
func (p *Program) WarnSkipped(faults []store.Skip) {
	const shownForEachCause = 5
	seen := map[string]int{}
	more := 0
	for _, fault := range faults {
		if p.warnedOf[fault.Path] {
			continue
		}
		p.warnedOf[fault.Path] = true
		seen[fault.Reason]++
		if seen[fault.Reason] > shownForEachCause {
			more++
			continue
		}
		p.Say("skipped %s: %s", fault.Path, fault.Reason)
	}
	if more > 0 {
		p.Say("skipped %d more for the same reasons; omp-sessions --roots names them all", more)
	}
}
