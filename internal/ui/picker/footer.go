package picker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

const indent = "  "

// footer returns the lines below the list, of which the last says what Enter will do.
func (p *Picker) footer(l layout) []string {
	width := max(l.listWidth-len(indent), 1)
	var footer []string
	add := func(line string, style render.Style) { footer = append(footer, indent+p.paint(line, style)) }
	if p.Pending != nil {
		add(render.Titled("Pending: ", p.Pending, width), render.Yellow)
	}
	if narrowed := p.list.listing.Narrowed; narrowed != "" {
		add(printable.Clip("only sessions "+narrowed, width), render.Yellow)
	}
	if failed := p.search.failed; failed != nil {
		add(printable.Clip("not searched: "+strings.Join(failed, ", "), width), render.Yellow)
	}
	for _, line := range render.Absences(p.absent, width, l.listHeight, p.Colour) {
		footer = append(footer, indent+line)
	}
	if p.Note != nil {
		if note := p.Note(p.list.focusedSession()); note != "" {
			add(printable.Clip(note, width), render.Faint)
		}
	}

	// The keys get more lines only where that leaves the list enough of the screen.
	const linesPerKeyLine = 7
	keys := p.keyHints(l)
	for range max((l.listHeight-len(footer)+1)/linesPerKeyLine, 1) {
		if len(keys) > 0 {
			var line string
			line, keys = printable.Pack(keys, width)
			add(line, render.Faint)
		}
	}
	if notice := cmp.Or(p.notice, p.refreshFault); notice != "" {
		footer[len(footer)-1] = indent + p.paint(printable.Clip(notice, width), render.Yellow)
	}
	add(printable.Clip("enter: "+p.enterLabel(), width), render.Bold)
	return footer
}

// keyHints returns the keys in the order of their importance, since the last ones may not fit.
func (p *Picker) keyHints(l layout) []string {
	nearby := strings.Replace(p.nearLabel(), "repository", "repo", 1)
	keys := []string{
		"ctrl-r: " + toggleLabel(p.All, fmt.Sprint("all ", len(p.list.listing.Rows)), nearby),
		"ctrl-t: read",
		"ctrl-s: " + toggleLabel(p.search.isOn, "search", "filter"),
		"ctrl-v: " + toggleLabel(p.Peek, "peek", "no peek"),
	}
	if p.list.scripted > 0 {
		fold := fmt.Sprintf("ctrl-x: %s %d scripted", toggleLabel(p.Scripted, "show", "hide"), p.list.scripted)
		keys = slices.Insert(keys, 0, fold)
	}
	if p.Standalone {
		keys = append(keys, "esc: leave")
	} else {
		focused := p.list.focused()
		if focused == nil || focused.Far == nil {
			keys = append(keys, "ctrl-e: customize")
		}
		keys = append(keys, "tab: collapse")
		if focused == nil || p.Fork || p.CanFork(focused.Session) {
			keys = append(keys, "ctrl-f: "+toggleLabel(p.Fork, "fork", "resume"))
		}
		keys = append(keys, "ctrl-y: "+toggleLabel(p.AsCurrent, "current setup", "as launched"))
	}
	if l.inspectionHeight == 0 {
		keys = append(keys, "ctrl-o: inspect")
	}
	return keys
}

// toggleLabel returns what a key that switches something on and off will do next.
func toggleLabel(isOn bool, turningOn, turningOff string) string {
	if isOn {
		return turningOff
	}
	return turningOn
}
