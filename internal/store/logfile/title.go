package logfile

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/store"
)

// title returns the first title that the sources give and that was not made from a prompt.
// The sources that read the whole file have been searched already.
func (f *File) title(fields *adapter.Metadata, searched store.Searched) string {
	fromPrompt := f.Text(fields.PromptTitle, Near)
	for i, source := range fields.Title {
		var title string
		if source.In == adapter.Anywhere {
			title = searched.Titles[i]
		} else {
			title = usableTitle(fields, f.value(source, Wide).Str, fromPrompt)
		}
		if title != "" && title != fromPrompt {
			return title
		}
	}
	return ""
}

// usableTitle returns what may be shown of a title as it was written, which may be "".
func usableTitle(fields *adapter.Metadata, written, fromPrompt string) string {
	title := withoutPrompt(fields, written)
	if written == fromPrompt || title == fromPrompt {
		return ""
	}
	return title
}

// titlesAnywhere runs the sources that read the whole file. It searches only the bytes
// that have been added since an earlier search, unless the file has changed in another way.
func (f *File) titlesAnywhere(fields *adapter.Metadata, inode uint64, earlier store.Searched) store.Searched {
	readsAll := func(source adapter.Source) bool { return source.In == adapter.Anywhere }
	if !slices.ContainsFunc(fields.Title, readsAll) {
		return store.Searched{}
	}
	size := f.records.Size()
	// Of a compressed file there are only the ends, so its offsets mean nothing.
	hasOnlyGrown := adapter.Compression(f.Path) == "" && len(earlier.Titles) == len(fields.Title) &&
		earlier.Length <= size && earlier.Seam == f.seam(inode, earlier.Length)
	if !hasOnlyGrown {
		earlier = store.Searched{Titles: make([]string, len(fields.Title))}
	}

	// The last line may be unfinished, so the next search takes it again.
	now := store.Searched{Titles: slices.Clone(earlier.Titles), Length: f.records.LastLine()}
	now.Seam = f.seam(inode, now.Length)
	fromPrompt := f.Text(fields.PromptTitle, Near)
	for i, source := range fields.Title {
		if !readsAll(source) {
			continue
		}
		if written := f.searchBetween(source, earlier.Length, size); written.Exists() {
			now.Titles[i] = usableTitle(fields, written.Str, fromPrompt)
		}
	}
	return now
}

// seam returns a hash of the file's inode and of the bytes that end at an offset.
func (f *File) seam(inode uint64, offset int64) uint64 {
	const length = 4 << 10
	return inode ^ xxhash.Sum64(f.records.Before(offset, length))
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
	for _, source := range sources {
		value := f.value(source, Wide) // A first prompt comes after the instructions, which can be long.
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
