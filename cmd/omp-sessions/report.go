package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/cli"
	"ompkit/internal/config"
	"ompkit/internal/machine/local"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// report is --roots as text, which tells a person why a session may be missing.
type report struct {
	*cli.Program
	machine *local.Machine
	home    string
}

func (r report) print(rows []*rootRow) error {
	r.printRoots(rows)
	r.printPrograms()
	r.printSection("CONFIG", r.describeConfig())
	r.printSection("LEFT OUT", r.describeLeftOut(rows))
	// The rest reads conversations, which takes longer.
	if err := r.Out.Flush(); err != nil {
		return err
	}
	r.printSection("UNKNOWN SHAPES", r.describeShapes())
	return nil
}

var rootColumns = []render.Column{
	{Header: "AGENT"},
	{Header: "PROFILE", Min: 8},
	{Header: "SESSIONS", Right: true},
	{Header: "FROM", Min: 10, Optional: true},
	{Header: "ROOT", Min: 24, KeepEnd: true},
}

func (r report) printRoots(rows []*rootRow) {
	var cells [][]render.Cell
	for _, row := range rows {
		count := render.Cell{Text: strconv.Itoa(row.Sessions)}
		switch {
		case row.Excluded != nil:
			count.Text = "excluded"
		case !row.Exists:
			count = render.Cell{Text: "missing", Style: render.Faint}
		}
		cells = append(cells, []render.Cell{
			{Text: *cmp.Or(row.Agent, new("-")), Style: render.Cyan}, {Text: *cmp.Or(row.Profile, new("-"))},
			count, {Text: row.Origin, Style: render.Faint}, {Text: r.short(row.Root)},
		})
	}
	r.PrintTable(rootColumns, cells)
}

var programColumns = []render.Column{
	{Header: "AGENT"},
	{Header: "INSTALLED"},
	{Header: "PROGRAM", Min: 16, KeepEnd: true},
}

// printPrograms looks for each agent as a launch would, and runs none.
func (r report) printPrograms() {
	var cells [][]render.Cell
	for _, a := range r.agents() {
		installed, program := r.findProgram(a)
		cells = append(cells, []render.Cell{{Text: a.Name(), Style: render.Cyan}, installed, program})
	}
	fmt.Fprintln(r.Out)
	r.PrintTable(programColumns, cells)
}

func (r report) findProgram(a agent.Agent) (installed, program render.Cell) {
	name := r.machine.Planner().Program(a)
	path, err := child.Find(name)
	if err == nil {
		return render.Cell{Text: "yes"}, render.Cell{Text: r.short(path)}
	}
	where := r.short(name)
	if !filepath.IsAbs(name) {
		where = name + " is not on PATH"
	}
	return render.Cell{Text: "no", Style: render.Faint}, render.Cell{Text: where, Style: render.Faint}
}

// agents returns the one that --provider names, or else all of them by name.
func (r report) agents() agent.Registry {
	selected := r.machine.Roots.Selector.Agent
	if selected != "" {
		return agent.Registry{r.machine.Agents.Named(selected)}
	}
	byName := func(a, b agent.Agent) int { return strings.Compare(a.Name(), b.Name()) }
	return slices.SortedFunc(slices.Values(r.machine.Agents), byName)
}

func (r report) describeConfig() []string {
	path := config.Path(r.machine.Env)
	notes := []string{r.short(path) + " is in use"}
	if !files.Exists(path) {
		notes[0] = r.short(path) + " does not exist, so the defaults apply"
	}
	for _, a := range r.agents() {
		if !a.Adapter().Builtin {
			notes = append(notes, fmt.Sprintf("%s is your own adapter for %s", r.short(a.Adapter().Path), a.Name()))
		}
	}
	return append(notes, "sessions in any other directory need a [[roots]] entry in the config")
}

func (r report) describeLeftOut(rows []*rootRow) (notes []string) {
	for _, row := range rows {
		if row.Excluded != nil {
			notes = append(notes, r.describeExcluded(row))
		}
		notes = append(notes, r.describeSkipped(row)...)
	}
	notes = append(notes, r.describeUnselected()...)
	for _, a := range r.agents() {
		if !a.Adapter().HasSessions() && r.machine.Planner().IsInstalled(a) {
			notes = append(notes, fmt.Sprintf("the sessions of %s: its adapter can only launch it", a.Name()))
		}
	}
	for _, name := range r.machine.Config.MachineNames() {
		notes = append(notes, fmt.Sprintf("the sessions on %s: list them with --on %[1]s", name))
	}
	if notes == nil {
		return []string{"nothing"}
	}
	return notes
}

func (r report) describeExcluded(row *rootRow) string {
	root := r.short(row.Root)
	switch {
	case row.Origin != untrustedOrigin:
		return fmt.Sprintf("excluded %s: %s", root, *row.Excluded)
	case row.Exists:
		return fmt.Sprintf("untrusted %s: it exists, and nothing below it is read", root)
	}
	return fmt.Sprintf("untrusted %s: it does not exist, so check its spelling", root)
}

// describeSkipped names each faulty file, and counts those that were left out on purpose.
func (r report) describeSkipped(row *rootRow) []string {
	var notes, reasons []string
	counts := map[string]int{}
	for _, skip := range row.Skipped {
		if skip.Fault {
			notes = append(notes, fmt.Sprintf("skipped %s: %s", r.short(skip.Path), skip.Reason))
			continue
		}
		counts[skip.Reason]++
		if counts[skip.Reason] == 1 {
			reasons = append(reasons, skip.Reason)
		}
	}
	for _, reason := range reasons {
		count := printable.Count(counts[reason], "file")
		notes = append(notes, fmt.Sprintf("excluded %s in %s: %s", count, r.short(row.Root), reason))
	}
	return notes
}

// describeUnselected counts the sessions that are sound, and that only a selector leaves out.
func (r report) describeUnselected() (notes []string) {
	m := r.machine
	inOtherRoots := 0
	for _, s := range m.Catalog().Sessions {
		if !s.Empty && !m.Catalog().Wants(s) {
			inOtherRoots++
		}
	}
	if inOtherRoots > 0 {
		count := printable.Count(inOtherRoots, "session")
		notes = append(notes, fmt.Sprintf("%s: not in a root that %s selects", count, m.Roots.Selector))
	}
	filtered := len(m.Catalog().Selected()) - len(m.Selected())
	if filtered > 0 {
		count := printable.Count(filtered, "session")
		notes = append(notes, fmt.Sprintf("%s: the selectors keep only sessions %s", count, m.Narrowed()))
	}
	return notes
}

func (r report) printSection(heading string, notes []string) {
	width, colour := cli.Screen()
	fmt.Fprintf(r.Out, "\n%s\n", render.Faint.PaintIf(colour, heading))
	for _, note := range notes {
		fmt.Fprintln(r.Out, wrap(printable.Text(note), width))
	}
}

// wrap breaks a note between words. One with a path that fits on no line is left to the terminal to break,
// so that the path can still be copied.
func wrap(note string, width int) string {
	const indent = "  "
	room := width - len(indent)
	isTooLong := func(word string) bool { return printable.Width(word) > room }
	if printable.Width(note) <= width || slices.ContainsFunc(strings.Fields(note), isTooLong) {
		return note
	}
	return strings.Join(printable.Wrap(note, room), "\n"+indent)
}

func (r report) short(path string) string { return printable.Tilde(path, r.home) }
