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
		title := withoutPrompt(fields, written)
		if title != "" && written != fromPrompt && title != fromPrompt {
			return title
		}
	}
	return ""
}

// withoutPrompt returns a title without the parts that an adapter's patterns take for a prompt, which may leave "".
func withoutPrompt(fields *adapter.Metadata, title string) string {
	own := fields.PromptInTitle.Remove(title)
	if strings.TrimSpace(own) == "" || fields.PromptTitlePattern.Matches(own) {
		return ""
	}
	return own
}

// firstPrompt returns the first text that the sources give.
func (f *File) firstPrompt(sources []adapter.Source) string {
	const window = 1 << 20 // A first prompt comes after the instructions, which can be long.
	for _, source := range sources {
		value := f.value(source, window)
		if value.Exists() {
			return textOf(value)
		}
	}
	return ""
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
