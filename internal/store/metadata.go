package store

import (
	"strings"

	"ompkit/internal/session"
)

// Metadata is all that a listing learns from one unit.
type Metadata struct {
	ID, Title string
	session.Recorded[string]
	// Created and Updated are in Unix milliseconds, and 0 if no record says.
	Created, Updated int64
	// Parent is the session that this one was forked from, where that gave it its title.
	Parent string

	Subagent bool
	// Foreign says that another agent wrote the unit.
	Foreign bool
	// Fault says why the unit holds no session, and never quotes it.
	Fault string

	// firstPrompt is unexported so that no encoder can store it. It is nil if it was not read.
	firstPrompt *string
}

// NoteFirstPrompt keeps the start of the first prompt in memory, so that a title can be compared with it.
func (m *Metadata) NoteFirstPrompt(prompt string) {
	const enough = 1 << 10
	prompt = strings.TrimSpace(prompt)
	m.firstPrompt = new(strings.Clone(prompt[:min(len(prompt), enough)]))
}

// KnowsFirstPrompt reports whether RepeatsFirstPrompt can answer. Metadata from a cache cannot.
func (m *Metadata) KnowsFirstPrompt() bool { return m.firstPrompt != nil }

// RepeatsFirstPrompt reports whether a title is the first prompt, its first line, or a piece cut from its start.
func (m *Metadata) RepeatsFirstPrompt(title string) bool {
	// A title that a person or a model chose can begin as the prompt does, but seldom for this long.
	const tooLongForChance = 24
	title = collapseSpace(title)
	piece := strings.TrimRight(title, ".… ")
	wasCut := strings.HasSuffix(title, "…") || strings.HasSuffix(title, "...") || len(piece) >= tooLongForChance
	prompt := collapseSpace(*m.firstPrompt)
	firstLine, _, _ := strings.Cut(*m.firstPrompt, "\n")
	if title == prompt || title == collapseSpace(firstLine) {
		return true
	}
	return wasCut && piece != "" && strings.HasPrefix(prompt, piece)
}

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
