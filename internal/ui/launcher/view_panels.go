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
	routing, usage := m.routing(), m.usage(width)
	gap := []string{""}
	if len(routing)+len(usage) >= height {
		gap = nil
	}
	routing = m.cut(routing, max(height-len(usage), height/2))
	return slices.Concat(routing, gap, m.cut(usage, height-len(routing)))
}

func (m *model) cut(lines []string, height int) []string {
	switch {
	case len(lines) <= height:
		return lines
	case height <= 1:
		return lines[:max(height, 0)]
	}
	return append(lines[:height-1], m.paint(fmt.Sprintf("  … %d more", len(lines)-height+1), render.Faint))
}

func (m *model) title(name, rest string) string {
	return m.paint(name, render.Bold) + " " + m.paint(printable.Text(rest), render.Faint)
}

// routing says which model each role gets from the launch. Any other is up to the user's own OMP config.
func (m *model) routing() []string {
	roles := map[string]string{}
	maps.Copy(roles, m.planned.Roles)
	switch forwarded := m.planner.Forwarded(m.request).Model; {
	case forwarded != "":
		roles[config.DefaultRole] = forwarded
	case roles[config.DefaultRole] == "" && m.request.Resume != nil:
		roles[config.DefaultRole] = "the session's own"
	}
	if m.request.Dials.Folded {
		return []string{m.title("▸ routing", "(p) "+printable.Count(len(m.planned.Roles), "role")+" set")}
	}

	lines := []string{m.title("▾ routing", "(p)")}
	for _, role := range slices.Concat(m.planner.Tuner(m.request).Roles(), slices.Sorted(maps.Keys(roles))) {
		if model := roles[role]; model != "" {
			lines = append(lines, "  "+pad(printable.Text(role)+" ", nameWidth)+printable.Text(model))
			delete(roles, role)
		}
	}
	others := "others"
	if len(lines) == 1 {
		others = "all roles"
	}
	return append(lines, m.paint("  "+pad(others, nameWidth)+"as in your "+m.tunerTitle()+" config", render.Faint))
}

func (m *model) usage(width int) []string {
	known, state := m.answersFor(m.request).usage, ""
	if known.asking {
		state = " refreshing…"
	}
	lines := []string{m.title("usage", "(r)"+state)}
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
	columns := []render.Column{{Min: 6, Max: 18}, {Min: 6, Max: 24}, {Optional: true}, {Right: true}, {Optional: true}}
	for _, row := range (render.Table{Columns: columns, Width: width - 2, Colour: m.Colour}).Lines(rows) {
		lines = append(lines, "  "+row)
	}
	return lines
}

func (m *model) limitCells(limit agent.Limit) []render.Cell {
	const barWidth, high, nearlyOut = 10, 0.75, 0.9
	bar, amount, resets := render.Cell{Style: render.Green}, limit.Amount, ""
	if limit.Used >= 0 {
		full := int(min(limit.Used, 1)*barWidth + 0.5)
		bar.Text, amount = strings.Repeat("█", full)+strings.Repeat("░", barWidth-full), fmt.Sprintf("%.0f%%", limit.Used*100)
	}
	if limit.Used >= nearlyOut {
		bar.Style = render.Red
	} else if limit.Used >= high {
		bar.Style = render.Yellow
	}
	if now := m.now(); limit.Resets.Sub(now) > time.Minute {
		resets = "resets in " + printable.Age(now, limit.Resets)
	}
	return []render.Cell{{Text: limit.Provider}, {Text: limit.Label}, bar, {Text: amount}, {Text: resets, Style: render.Faint}}
}
