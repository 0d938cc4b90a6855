package main

import (
	"cmp"
	"fmt"
	"strconv"

	"ompkit/internal/cli"
	"ompkit/internal/machine/local"
	"ompkit/internal/roots"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
	"ompkit/internal/wire"
)

// rootRow is the public form of a root.
type rootRow struct {
	Agent    *string    `json:"provider"` // It is nil for an entry of the config's untrusted list.
	Root     string     `json:"root"`
	Exists   bool       `json:"exists"`
	Profile  *string    `json:"profile"`
	Origin   string     `json:"origin"`
	Sessions int        `json:"sessions"`
	Excluded *string    `json:"excluded"`
	Skipped  []skipNote `json:"skipped"`
}

type skipNote struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	Fault  bool   `json:"fault"`
}

const untrustedOrigin = "untrusted"

var rootColumns = []render.Column{
	{Header: "AGENT"},
	{Header: "PROFILE", Min: 8},
	{Header: "SESSIONS", Right: true},
	{Header: "FROM", Min: 10, Optional: true},
	{Header: "ROOT", Min: 16, KeepEnd: true},
}

func printRoots(p *cli.Program, m *local.Machine) error {
	rows := append(rootRows(m), untrustedRows(m)...)
	if p.JSON() {
		for _, row := range rows {
			if err := wire.JSON(p.Out, row); err != nil {
				return err
			}
		}
		return nil
	}

	home := cli.View(m).Home
	var cells [][]render.Cell
	var notes []string
	for _, row := range rows {
		root := printable.Tilde(row.Root, home)
		count := strconv.Itoa(row.Sessions)
		if row.Excluded != nil {
			count = "excluded"
			notes = append(notes, describeExcluded(row, root))
		}
		cells = append(cells, []render.Cell{
			{Text: *cmp.Or(row.Agent, new("-")), Style: render.Cyan}, {Text: *cmp.Or(row.Profile, new("-"))},
			{Text: count}, {Text: row.Origin, Style: render.Faint}, {Text: root},
		})
		notes = append(notes, describeSkipped(row, home)...)
	}
	p.PrintTable(rootColumns, cells)
	if len(notes) > 0 {
		fmt.Fprintln(p.Out)
	}
	for _, note := range notes {
		fmt.Fprintln(p.Out, printable.Text(note))
	}
	return nil
}

func describeExcluded(row *rootRow, root string) string {
	switch {
	case row.Origin != untrustedOrigin:
		return fmt.Sprintf("excluded %s: %s", root, *row.Excluded)
	case row.Exists:
		return fmt.Sprintf("untrusted %s: it exists, and nothing below it is read", root)
	}
	return fmt.Sprintf("untrusted %s: it does not exist, so check its spelling", root)
}

// describeSkipped names each faulty file, and counts those that were left out on purpose.
func describeSkipped(row *rootRow, home string) []string {
	var notes, reasons []string
	counts := map[string]int{}
	for _, skip := range row.Skipped {
		if skip.Fault {
			notes = append(notes, fmt.Sprintf("skipped %s: %s", printable.Tilde(skip.Path, home), skip.Reason))
			continue
		}
		counts[skip.Reason]++
		if counts[skip.Reason] == 1 {
			reasons = append(reasons, skip.Reason)
		}
	}
	for _, reason := range reasons {
		count := printable.Count(counts[reason], "file")
		notes = append(notes, fmt.Sprintf("excluded %s in %s: %s", count, printable.Tilde(row.Root, home), reason))
	}
	return notes
}

func rootRows(m *local.Machine) []*rootRow {
	var rows []*rootRow
	byRoot := map[*roots.Root]*rootRow{}
	for _, root := range m.Roots.Roots {
		byRoot[root] = &rootRow{
			Agent: orNull(root.Agent), Root: root.Dir, Exists: files.MayExist(root.Dir), Profile: orNull(root.Profile),
			Origin: root.Origin, Excluded: orNull(root.Excluded),
		}
		if m.Roots.Selector.Admits(root) {
			rows = append(rows, byRoot[root])
		}
	}
	for _, s := range m.Selected() {
		byRoot[s.Root()].Sessions++
	}
	for _, skip := range m.Catalog().Skipped {
		row := byRoot[skip.Root]
		row.Skipped = append(row.Skipped, skipNote{skip.Path, skip.Reason, skip.IsFault()})
	}
	return rows
}

// untrustedRows returns a row for each directory that the config distrusts, so that a misspelt one shows.
func untrustedRows(m *local.Machine) (rows []*rootRow) {
	for _, dir := range m.Config.Untrusted {
		rows = append(rows, &rootRow{
			Root: files.Canonical(dir), Exists: files.MayExist(dir),
			Origin: untrustedOrigin, Excluded: new(roots.NotResumable),
		})
	}
	return rows
}

func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
