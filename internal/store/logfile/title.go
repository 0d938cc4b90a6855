package logfile

import (
	"strings"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
)

// title returns the first title that the sources give and that was not made from a prompt.
func (f *File) title(fields *adapter.Metadata) string {
	fromPrompt := f.Text(fields.PromptTitle, Near)
	for _, source := range fields.Title {
		written := f.value(source, Near).Str
		if title := WithoutPrompt(fields, written); title != "" && written != fromPrompt && title != fromPrompt {
			return title
		}
	}
	return ""
}

// WithoutPrompt returns a title without the parts that an adapter's patterns take for a prompt, which may leave "".
func WithoutPrompt(fields *adapter.Metadata, title string) string {
	own := fields.PromptInTitle.Remove(title)
	if strings.TrimSpace(own) == "" || fields.PromptTitlePattern.Matches(own) {
		return ""
	}
	return own
}

// opening is the start of a session's first prompt, for as long as it takes to compare it with a title.
type opening struct {
	read bool
	text string
}

const (
	// A first prompt comes after the instructions, which can be long.
	promptWindow = 1 << 20
	maxOpening   = 1 << 10
)

func (f *File) opening(sources []adapter.Source) opening {
	for _, source := range sources {
		if value := f.value(source, promptWindow); value.Exists() {
			text := strings.TrimSpace(textOf(value))
			return opening{read: true, text: strings.Clone(text[:min(len(text), maxOpening)])}
		}
	}
	return opening{read: true}
}

// textOf returns a string, or the texts in a list of parts.
func textOf(value gjson.Result) string {
	if !value.IsArray() {
		return value.Str
	}
	var texts []string
	for _, part := range value.Array() {
		texts = append(texts, part.Get("text").Str)
	}
	return strings.Join(texts, "\n")
}

// KnowsFirstPrompt reports whether RepeatsFirstPrompt can answer. Metadata from a cache cannot.
func (m *Metadata) KnowsFirstPrompt() bool { return m.opening.read }

// RepeatsFirstPrompt reports whether a title is the first prompt, its first line, or a piece cut from its start.
func (m *Metadata) RepeatsFirstPrompt(title string) bool {
	// A title that a person or a model chose can begin as the prompt does, but seldom for this long.
	const tooLongForChance = 24
	title = collapseSpace(title)
	piece := strings.TrimRight(title, ".… ")
	wasCut := strings.HasSuffix(title, "…") || strings.HasSuffix(title, "...") || len(piece) >= tooLongForChance
	prompt := collapseSpace(m.opening.text)
	firstLine, _, _ := strings.Cut(m.opening.text, "\n")
	return title == prompt || title == collapseSpace(firstLine) || wasCut && piece != "" && strings.HasPrefix(prompt, piece)
}

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
