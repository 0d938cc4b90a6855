package main

import (
	"ompkit/internal/cli"
	"ompkit/internal/machine/local"
	"ompkit/internal/roots"
	"ompkit/internal/sys/files"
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

func printRoots(p *cli.Program, m *local.Machine) error {
	rows := append(rootRows(m), untrustedRows(m)...)
	if !p.JSON() {
		return report{Program: p, machine: m, home: cli.View(m).Home}.print(rows)
	}
	for _, row := range rows {
		if err := wire.JSON(p.Out, row); err != nil {
			return err
		}
	}
	return nil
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
