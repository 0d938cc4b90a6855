package store

import (
	"path/filepath"
	"strings"

	"ompkit/internal/session"
)

// Metadata is all that a listing learns from one unit.
type Metadata struct {
	ID, Title string
	session.Recorded[string]
	// Created and Updated are in Unix milliseconds, and 0 if no record says.
	Created, Updated int64
	Headless         session.Answer
	// Spared says that the agent's clean-up passes over the session.
	Spared bool
	// OpensArchived says that the agent resumes the session even from its archive.
	OpensArchived bool
	// Empty says that the unit has no conversation, so that its agent would refuse to resume it.
	Empty bool
	// ForkedFrom is the session that this one was forked from, where that gave it its title.
	ForkedFrom string
	Searched   Searched

	// Subagent says that the unit is a sub-agent's. Nothing else is then read, except by Store.ReadSubagent.
	Subagent bool
	// Foreign says that another agent wrote the unit.
	Foreign bool
	// Fault says why the unit holds no session, and never quotes it.
	Fault string

	// firstPrompt is unexported so that no encoder can store it. It is nil if it was not read.
	firstPrompt *string
}

// Searched is how far a file has been searched for titles that can be anywhere in it, and what was found.
type Searched struct {
	Length int64
	// Seam is a hash by which to tell that the file has only grown since.
	Seam uint64
	// Titles has, at the index of each such source in the adapter, its last title.
	Titles []string
}

// SubagentMetadata is all that a listing learns from a sub-agent's transcript.
type SubagentMetadata struct {
	Metadata
	// Parent is "" if the transcript does not name the session that started it.
	Parent string
	// Link is what the parent's records call the sub-agent.
	Link string
	// LacksSide says that the agent keeps a side file for each sub-agent, and this one's is not there.
	LacksSide bool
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

// DropMalformed empties each recorded field whose value cannot be what the field stands for.
func (m *Metadata) DropMalformed() {
	const maxText = 4096 // A path has no more.
	m.Each(func(_ string, value *string) {
		if len(*value) > maxText || strings.ContainsRune(*value, 0) {
			*value = ""
		}
	})
	if !filepath.IsAbs(m.Cwd) {
		m.Cwd = ""
	}
	m.ContinuedIn = session.IfValidID(m.ContinuedIn)
	// Git answers HEAD when it is on no branch, and allows no branch of that name.
	if m.Branch == "HEAD" {
		m.Branch = ""
	}
}
