package launcher

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// panels returns the routing and the usage, each cut to its share of a height.
func (m *model) panels(height, width int) []string {
	routing := m.routing()
	usage := m.usage(width)
	gap := []string{""}
	if len(routing)+len(usage) >= height {
		gap = nil
	}
	routing = m.cut(routing, max(height-len(usage), height/2))
	return slices.Concat(routing, gap, m.cut(usage, height-len(routing)))
}

// cut shortens a panel to a height. Its last line then says how many are missing, unless only the title fits.
func (m *model) cut(lines []string, height int) []string {
	switch {
	case len(lines) <= height:
		return lines
	case height <= 1:
		return lines[:max(height, 0)]
	}
	return append(lines[:height-1], m.paint(fmt.Sprintf("  … %d more", len(lines)-height+1), render.Faint))
}

func (m *model) panelTitle(name, rest string) string {
	return m.paint(name, render.Bold) + " " + m.paint(printable.Text(rest), render.Faint)
}

// routing says which model each role gets from the launch. Any other role is up to the user's own OMP config.
func (m *model) routing() []string {
	if m.request.Dials.Folded {
		return []string{m.panelTitle("▸ routing", "(p) "+printable.Count(len(m.planned.Roles), "role")+" set")}
	}

	lines := []string{m.panelTitle("▾ routing", "(p)")}
	roles := m.roleModels()
	// The agent's own roles come first, in its order. A role is deleted once it is shown, so that it appears only once.
	for _, role := range slices.Concat(m.planner.Tuner(m.request).Roles(), slices.Sorted(maps.Keys(roles))) {
		if model := roles[role]; model != "" {
			lines = append(lines, "  "+printable.Pad(printable.Text(role)+" ", nameWidth)+printable.Text(model))
			delete(roles, role)
		}
	}
	others := "others"
	if len(lines) == 1 {
		others = "all roles"
	}
	rest := "  " + printable.Pad(others, nameWidth) + "as in your " + m.tunerTitle() + " config"
	return append(lines, m.paint(rest, render.Faint))
}

// roleModels returns a new map from each role to the model that is to be shown for it.
func (m *model) roleModels() map[string]string {
	roles := map[string]string{}
	maps.Copy(roles, m.planned.Roles)
	forwarded := m.planner.Forwarded(m.request).Model
	switch {
	case forwarded != "":
		roles[config.DefaultRole] = forwarded
	case roles[config.DefaultRole] == "" && m.request.Resume != nil:
		roles[config.DefaultRole] = "the session's own"
	}
	return roles
}

// usage shows how much of each provider's limits has been used.
func (m *model) usage(width int) []string {
	known := m.answersFor(m.request).usage
	var state string
	if known.asking {
		state = " refreshing…"
	}
	lines := []string{m.panelTitle("usage", "(r)"+state)}
	switch {
	case known.err != nil:
		return append(lines, "  "+m.paint(printable.Text(known.err.Error()), render.Yellow))
	case len(known.value) == 0 && !known.asking:
		return append(lines, m.paint("  no provider reports any", render.Faint))
	}
	var rows [][]render.Cell
	for _, limit := range known.value {
		rows = append(rows, m.limitCells(limit))
	}
	const indent = "  "
	table := render.Table{Columns: limitColumns, Width: width - len(indent), Colour: m.Colour}
	for _, row := range table.Lines(rows) {
		lines = append(lines, indent+row)
	}
	return lines
}

// limitColumns are the columns of limitCells.
var limitColumns = []render.Column{
	{Min: 6, Max: 18},
	{Min: 6, Max: 24},
	{Optional: true},
	{Right: true},
	{Optional: true},
}

// limitCells returns a limit's provider, its label, a bar, the amount used and the time until it resets.
func (m *model) limitCells(limit agent.Limit) []render.Cell {
	var bar render.Cell
	amount := limit.Amount
	if limit.Used >= 0 {
		bar = usageBar(limit.Used)
		amount = fmt.Sprintf("%.0f%%", limit.Used*100)
	}
	resets := render.Cell{Style: render.Faint}
	if now := m.now(); limit.Resets.Sub(now) > time.Minute {
		resets.Text = "resets in " + printable.Age(now, limit.Resets)
	}
	return []render.Cell{{Text: limit.Provider}, {Text: limit.Label}, bar, {Text: amount}, resets}
}

// usageBar draws the fraction of a limit that has been used, in a colour that warns as the limit nears.
func usageBar(used float64) render.Cell {
	const width, high, nearlyOut = 10, 0.75, 0.9
	full := int(min(used, 1)*width + 0.5)
	bar := render.Cell{Text: strings.Repeat("█", full) + strings.Repeat("░", width-full), Style: render.Green}
	switch {
	case used >= nearlyOut:
		bar.Style = render.Red
	case used >= high:
		bar.Style = render.Yellow
	}
	return bar
}
