// Package figures shows a person what sessions did and used.
package figures

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ompkit/internal/conversation/stats"
	"ompkit/internal/session"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// Columns are the columns of Cells.
var Columns = []render.Column{
	{Header: "ID"},
	render.MachineColumn,
	{Header: "AGENT", Min: 6, Max: 24},
	{Header: "PROMPTS", Right: true, Optional: true},
	{Header: "CALLS", Right: true, Optional: true},
	{Header: "FILES", Right: true, Optional: true},
	{Header: "INPUT", Right: true},
	{Header: "CACHED", Right: true, Optional: true},
	{Header: "OUTPUT", Right: true},
	{Header: "COST", Right: true},
	{Header: "TITLE", Min: 10, Max: 72},
}

// Cells returns a session's figures as a row of a table.
func Cells(s *session.Session, counted stats.Stats) []render.Cell {
	const unknown = "-"
	return []render.Cell{
		{Text: s.ShortID, Style: render.Yellow},
		render.View{}.Machine(s.Machine()),
		{Text: s.AgentLabel(), Style: render.Cyan},
		{Text: strconv.Itoa(counted.Prompts)},
		{Text: strconv.Itoa(counted.ToolCalls)},
		{Text: strconv.Itoa(counted.Files)},
		{Text: cmp.Or(rounded(counted.InputTokens), unknown)},
		{Text: cmp.Or(rounded(counted.CacheReadTokens), unknown)},
		{Text: cmp.Or(rounded(counted.OutputTokens), unknown)},
		{Text: cmp.Or(dollars(counted.Cost), unknown)},
		render.Title(s),
	}
}

// InFull returns a session's figures, one labelled line for each.
func InFull(s *session.Session, counted stats.Stats) string {
	var lines strings.Builder
	for _, line := range [][2]string{
		{"session", s.Ref() + s.OnMachine() + "  " + s.TitleLabel()},
		{"models", strings.Join(counted.Models, ", ")},
		{"prompts", strconv.Itoa(counted.Prompts)},
		{"tool calls", strconv.Itoa(counted.ToolCalls)},
		{"files changed", strconv.Itoa(counted.Files)},
		{"input", tokens(counted.InputTokens)},
		{"cache read", tokens(counted.CacheReadTokens)},
		{"cache write", tokens(counted.CacheWriteTokens)},
		{"output", tokens(counted.OutputTokens)},
		{"context", Context(counted.ContextTokens, counted.ContextWindow)},
		{"cost", dollars(counted.Cost)},
	} {
		fmt.Fprintf(&lines, "%-15s%s\n", line[0], printable.Text(cmp.Or(line[1], "not recorded")))
	}
	return lines.String()
}

// Context says how full a context is, as far as that is known, or is "".
func Context(used, window *float64) string {
	if used == nil || window == nil || *window <= 0 {
		return tokens(used)
	}
	share := *used / *window
	return fmt.Sprintf("%s of %s (%.0f%%)", tokens(used), grouped(*window), 100*share)
}

// tokens returns an exact number of tokens, or "" for nil.
func tokens(count *float64) string {
	if count == nil {
		return ""
	}
	return grouped(*count) + " tokens"
}

// grouped returns a whole number with a comma between each three digits.
func grouped(number float64) string {
	digits := strconv.FormatFloat(max(number, 0), 'f', 0, 64)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// rounded returns a count in a few characters, or "" for nil.
func rounded(count *float64) string {
	switch {
	case count == nil:
		return ""
	case *count >= 1e6:
		return fmt.Sprintf("%.1fM", *count/1e6)
	case *count >= 1e4:
		return fmt.Sprintf("%.0fk", *count/1e3)
	}
	return fmt.Sprintf("%.0f", *count)
}

// dollars returns a cost, with more decimals if it would otherwise look like none, or "" for nil.
func dollars(cost *float64) string {
	switch {
	case cost == nil:
		return ""
	case *cost > 0 && *cost < 0.01:
		return fmt.Sprintf("$%.4f", *cost)
	}
	return fmt.Sprintf("$%.2f", *cost)
}
