package resolve

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/jsonl"
)

// Reference is what a user or a piped row says about the session that is meant.
type Reference struct {
	Agent string `json:"provider,omitzero"`
	ID    string `json:"id,omitzero"`
	Path  string `json:"path,omitzero"`

	// Row says that the reference is a piped row, which gives its ID in full, and its root.
	Row     bool   `json:"row,omitzero"`
	Root    string `json:"root,omitzero"`
	Profile string `json:"profile,omitzero"`
	// Machine is the other machine that a row is of. IsHere says that the row gives this one, and not just none.
	Machine string `json:"-"`
	IsHere  bool   `json:"-"`
}

// RowOf returns the reference that a session's row makes.
func RowOf(s *session.Session) Reference {
	return Reference{
		Agent: s.Agent, ID: s.ID, Path: s.Path, Row: true, Root: s.Root().Dir, Profile: s.Root().Profile,
		Machine: s.Machine(),
	}
}

// Parse reads a REF: [provider:]ID, or the path of a session's file.
func Parse(text string) (Reference, error) {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "/") || adapter.IsJSONL(text) {
		return Reference{Path: text}, nil
	}
	ref := Reference{ID: text}
	if provider, id, found := strings.Cut(text, ":"); found {
		ref = Reference{Agent: strings.ToLower(provider), ID: id}
	}
	if !session.ValidID(ref.ID) || ref.Agent != "" && !session.ValidID(ref.Agent) {
		return Reference{}, exit.Errorf(exit.Usage, "%q is not a reference to a session", text).
			Hint("give [provider:]ID or the path of its file; a title will not do")
	}
	return ref, nil
}

// ParseLine reads an entry of stdin: a row, which may be spread over several lines, or a REF.
// Its errors never quote the entry, which if piped by mistake could be conversation.
func ParseLine(line string) (Reference, error) {
	switch {
	case !utf8.ValidString(line) || line[0] != '{' && strings.ContainsFunc(line, unicode.IsControl):
		return Reference{}, exit.Errorf(exit.Usage, "binary data or control characters, not a row or a reference")
	case line[0] != '{':
		return parseBareLine(line)
	}
	return parseRow(line)
}

// parseBareLine reads a line that should hold a REF, which is in quotes if it comes from jq without -r.
func parseBareLine(line string) (Reference, error) {
	text := line
	if line[0] == '"' && jsonl.Valid([]byte(line)) {
		text = gjson.Parse(line).Str
	}
	// Prose with a slash in it would pass for a path.
	isProse := strings.Contains(text, " ") && !adapter.IsJSONL(text)
	ref, err := Parse(text)
	if err != nil || isProse {
		return Reference{}, exit.Errorf(exit.Usage, "not a row or a reference")
	}
	return ref, nil
}

// parseRow reads a line that begins as a JSON object does.
func parseRow(line string) (Reference, error) {
	if !jsonl.Valid([]byte(line)) {
		return Reference{}, exit.Errorf(exit.Usage, "not a whole JSON row")
	}
	ref := Reference{Row: true}
	isRecord := false
	for key, value := range gjson.Parse(line).ForEach {
		switch key.Str {
		case "provider":
			ref.Agent = strings.ToLower(value.Str)
		case "id":
			ref.ID = value.Str
		case "path":
			ref.Path = value.Str
		case "root":
			ref.Root = value.Str
		case "profile":
			ref.Profile = value.Str
		case "machine":
			ref.IsHere = value.Type == gjson.Null
			ref.Machine = strings.ToLower(value.String())
		case "type": // An agent's own record can have an id too, but it also has a type, which no row has.
			isRecord = true
		}
	}
	namesNothing := ref.ID == "" && ref.Path == ""
	hasBadID := ref.ID != "" && !session.ValidID(ref.ID)
	if namesNothing || hasBadID || isRecord {
		return Reference{}, exit.Errorf(exit.Usage, "JSON, but not a session's row").
			Hint("a row has an id or a path, as from omp-sessions")
	}
	return ref, nil
}

// String returns the reference as a user would type it.
func (r Reference) String() string {
	switch {
	case r.ID == "":
		return r.Path
	case r.Agent == "":
		return r.ID
	}
	return r.Agent + ":" + r.ID
}
