package picker

import (
	"cmp"
	"slices"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/figures"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/transcript"
)

// inspector is the user's say in the panel about the focused session.
type inspector struct {
	// toggled says that the panel is hidden where it would be shown, or the other way round.
	toggled bool
	// scrolled is how many lines the panel is scrolled by, for as long as the session at path has the focus.
	scrolled int
	path     string
}

func (i *inspector) follow(focused *session.Row) {
	if focused != nil && focused.Address() != i.path {
		i.path = focused.Address()
		i.scrolled = 0
	}
}

func (p *Picker) scrollInspection(by int) {
	l := p.layout()
	hidden := len(p.inspection(l)) - l.inspectionHeight
	p.inspector.scrolled = max(min(p.inspector.scrolled+by, hidden), 0)
}

func (p *Picker) visibleInspection(l layout) []string {
	lines := p.inspection(l)
	return lines[min(p.inspector.scrolled, max(len(lines)-l.inspectionHeight, 0)):]
}

// inspection returns all the lines about the focused session. Any conversation
// that the user has asked for goes ahead of all but the first few facts.
func (p *Picker) inspection(l layout) (lines []string) {
	focused := p.list.focused()
	if focused == nil || l.inspectionHeight == 0 {
		return nil
	}
	width := l.inspectionWidth
	facts := p.Render.Facts(*focused)
	leading := min(len(facts), max(l.inspectionHeight/5, 1))
	conversation := slices.Concat(p.matchLines(width), p.peekLines(l))
	if conversation == nil {
		leading = len(facts)
	}
	lines = p.factLines(facts[:leading], width)
	if conversation != nil {
		lines = slices.Concat(lines, conversation, []string{""}, p.factLines(facts[leading:], width))
	}
	for i := range lines {
		lines[i] = printable.Fit(lines[i], width)
	}
	return lines
}

const labelWidth = len("directory  ")

// factLines returns a line for each fact, and more for a value that is too long for one.
func (p *Picker) factLines(facts []render.Fact, width int) (lines []string) {
	const maxLines = 6
	for _, fact := range facts {
		label := p.paint(printable.Pad(fact.Label, labelWidth), render.Faint)
		for _, part := range wrapped(fact.Value, width-labelWidth, maxLines) {
			lines = append(lines, label+part)
			label = printable.Pad("", labelWidth)
		}
	}
	return lines
}

// wrapped returns a text, made safe, in at most so many lines of a width.
func wrapped(text string, width, maxLines int) []string {
	width = max(width, 2)
	lines := printable.Wrap(printable.Clip(text, width*(maxLines+1)), width)
	if len(lines) > maxLines {
		lines = lines[:maxLines]
		lines[maxLines-1] = printable.Fit(lines[maxLines-1]+" "+printable.Ellipsis, width)
	}
	return lines
}

// matchLines returns the lines in which the words that are searched for were said.
func (p *Picker) matchLines(width int) (lines []string) {
	if p.search.words == nil {
		return nil
	}
	lines = []string{"", p.paint("said", render.Bold)}
	if p.search.lines == nil && p.search.linesJob != nil {
		return append(lines, p.paint("reading…", render.Faint))
	}
	layout := transcript.Layout{Width: width, Colour: p.Colour, Location: time.Local}
	for _, said := range p.search.lines {
		lines = append(lines, layout.Excerpt(&said.Event, said.Match))
	}
	return lines
}

// peekLines returns the focused session's model and context, and the two ends of its conversation.
func (p *Picker) peekLines(l layout) (lines []string) {
	found := p.peeks.focused
	width := l.inspectionWidth
	switch {
	case !p.Peek:
		return nil
	case p.peeks.fault != nil:
		return p.passage("cannot be read", exit.From(p.peeks.fault).Message, width, l.inspectionHeight)
	case found == nil:
		return []string{"", p.paint("reading…", render.Faint)}
	}
	facts := []render.Fact{
		{Label: "model", Value: found.Model},
		{Label: "context", Value: figures.Context(found.ContextTokens, found.ContextWindow)},
	}
	if p.search.words != nil {
		lines = []string{""}
	}
	isUnknown := func(fact render.Fact) bool { return fact.Value == "" }
	lines = append(lines, p.factLines(slices.DeleteFunc(facts, isUnknown), width)...)

	// The passages share what the facts leave of the panel, so that all three can be seen without scrolling.
	const passages = 3
	const linesAround = 2
	share := max((l.inspectionHeight*4/5-len(lines))/passages-linesAround, 1)
	first := cmp.Or(found.FirstPrompt, "(none near the start)")
	lines = append(lines, p.passage("first prompt", first, width, share)...)
	if found.LastPrompt != found.FirstPrompt {
		lines = append(lines, p.passage("last prompt", found.LastPrompt, width, share)...)
	}
	return append(lines, p.passage("last reply", found.LastReply, width, share)...)
}

// passage returns a text under a heading, or nothing for no text.
func (p *Picker) passage(heading, text string, width, maxLines int) []string {
	if text == "" {
		return nil
	}
	// A low panel has no lines to spare for headings and gaps.
	if maxLines == 1 {
		label := printable.Pad(heading+" ", len("first prompt "))
		return []string{p.paint(label, render.Bold) + printable.Clip(text, width)}
	}
	return append([]string{"", p.paint(heading, render.Bold)}, wrapped(text, width, maxLines)...)
}
