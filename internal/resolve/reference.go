package resolve

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/exit"
	"ompkit/internal/jsonl"
	"ompkit/internal/metadata"
)

// Reference is what a user or a piped row says about the session that is meant.
type Reference struct {
	Provider string
	ID       string
	Path     string

	// A piped row gives its root, and its ID in full.
	Root string
	Row  bool
}

// Parse reads a REF: [provider:]ID, or the path of a session's file.
func Parse(text string) (Reference, error) {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "/") || strings.HasSuffix(strings.TrimSuffix(text, adapter.Compression(text)), ".jsonl") {
		return Reference{Path: text}, nil
	}
	ref := Reference{ID: text}
	if provider, id, found := strings.Cut(text, ":"); found {
		ref = Reference{Provider: strings.ToLower(provider), ID: id}
	}
	// The text is not quoted back: piped by mistake, it could be part of a conversation.
	if !metadata.ValidID(ref.ID) || ref.Provider != "" && !metadata.ValidID(ref.Provider) {
		return Reference{}, exit.Errorf(exit.Usage, "not a reference to a session").
			Hint("give [provider:]ID or the path of its file")
	}
	return ref, nil
}

// ParseLine reads a line of stdin: a row as omp-sessions prints it, or a REF.
func ParseLine(line string) (Reference, error) {
	switch {
	case !utf8.ValidString(line) || line[0] != '{' && strings.ContainsFunc(line, unicode.IsControl):
		return Reference{}, exit.Errorf(exit.Usage, "binary data or control characters, not a row or a reference")
	case line[0] != '{' && line[0] != '[':
		text := line
		if line[0] == '"' && jsonl.Valid([]byte(line)) { // from jq without -r
			text = gjson.Parse(line).Str
		}
		if strings.Contains(text, " ") && !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "~/") && !strings.Contains(text, ".jsonl") {
			return Reference{}, exit.Errorf(exit.Usage, "not a row or a reference")
		}
		return Parse(text)
	case line[0] == '[' || !jsonl.Valid([]byte(line)):
		return Reference{}, exit.Errorf(exit.Usage, "not a whole JSON row").Hint("rows come one to a line, as from jq -c")
	}
	row := gjson.GetMany(line, "provider", "id", "path", "root", "type")
	ref := Reference{Provider: strings.ToLower(row[0].Str), ID: row[1].Str, Path: row[2].Str, Root: row[3].Str, Row: true}
	if cmp.Or(ref.ID, ref.Path) == "" || ref.ID != "" && !metadata.ValidID(ref.ID) || row[4].Exists() {
		return Reference{}, exit.Errorf(exit.Usage, "JSON, but not a session's row").Hint("a row has an id or a path, as from omp-sessions")
	}
	return ref, nil
}

func (r Reference) String() string {
	switch {
	case r.ID == "":
		return r.Path
	case r.Provider == "":
		return r.ID
	}
	return r.Provider + ":" + r.ID
}
