package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Source is one place where a value can be found.
type Source struct {
	In    Part
	Where Where
	Path  string
}

// Part is a part of a session's storage.
type Part string

// These are the parts that a Source can read.
const (
	First  Part = "first"  // First is the first record.
	Header Part = "header" // Header is the first two records.
	Head   Part = "head"   // Head is the records from the start on.
	Tail   Part = "tail"   // Tail is the records from the end back.
	Side   Part = "side"   // Side is the file that Files.Side names.

	// Anywhere is the whole file, of which the last record that fits counts.
	Anywhere Part = "anywhere"
)

// Where chooses records by what they have at some paths.
type Where map[string]Wanted

// Wanted is a string or a boolean, or { not = one of those }. An absent key counts as "" and as false.
type Wanted struct {
	Text              string
	IsBoolean, IsTrue bool
	// Not is set if any value but that one is wanted.
	Not *Wanted
}

// OfType returns the Where for the records whose key "type" has a value.
func OfType(name string) Where { return Where{"type": {Text: name}} }

// UnmarshalTOML refuses any other type, which would never match.
func (w *Wanted) UnmarshalTOML(value any) error {
	switch typed := value.(type) {
	case string:
		w.Text = typed
	case bool:
		w.IsBoolean = true
		w.IsTrue = typed
	default:
		table, _ := value.(map[string]any)
		if len(table) != 1 || table["not"] == nil {
			return errors.New("a condition must be a string, true or false, and a path with a dot needs quotes")
		}
		w.Not = new(Wanted)
		return w.Not.UnmarshalTOML(table["not"])
	}
	return nil
}

// Is reports whether a value is the wanted one.
func (w Wanted) Is(value gjson.Result) bool {
	switch {
	case w.Not != nil:
		return !w.Not.Is(value)
	case !w.IsBoolean:
		return value.Str == w.Text
	case w.IsTrue:
		return value.Type == gjson.True
	}
	return value.Type == gjson.False || value.Type == gjson.Null
}

// Holds reports whether a JSON record meets every condition.
func (w Where) Holds(record []byte) bool {
	for path, wanted := range w {
		if !wanted.Is(gjson.GetBytes(record, path)) {
			return false
		}
	}
	return true
}

func (w Where) check(key string) (found *fault) {
	for path := range w {
		found = cmp.Or(found, checkPath(path, key))
	}
	return found
}

// Value is what a record that meets some conditions has at a path.
type Value struct {
	Where Where
	Path  string
}

func (v *Value) check(key string) *fault {
	if v == nil {
		return nil
	}
	return cmp.Or(checkPath(v.Path, key), v.Where.check(key))
}

func (a *Adapter) checkSources(sources []Source, key string) *fault {
	return a.Files.side().checkSources(sources, key)
}

func (s sideFile) checkSources(sources []Source, key string) (found *fault) {
	for _, source := range sources {
		if !slices.Contains([]Part{First, Header, Head, Tail, Side, Anywhere}, source.In) {
			return &fault{key, fmt.Sprintf("reads in %q, which is not first, header, head, tail or side", source.In)}
		}
		readsText := source.In == Side && s.format == PlainText
		found = cmp.Or(found,
			require(source.In != Anywhere, key, `reads in "anywhere", which only metadata.title may`),
			require(source.In != Side || s.name != "", key, "reads a side file, so it needs "+s.key),
			require(!readsText || source.Path == TextPath && source.Where == nil,
				key, `reads a side file of plain text, which has only the path "text"`),
			checkPath(source.Path, key),
			source.Where.check(key),
		)
	}
	return found
}

func checkPath(path, key string) *fault {
	if isFieldPath(path) {
		return nil
	}
	return &fault{key, fmt.Sprintf("has the path %q, which is not keys joined by dots", path)}
}

// isFieldPath admits only plain keys, because gjson's queries and modifiers could reach into a message.
// It is no regular expression because every start of a program checks hundreds of paths.
func isFieldPath(path string) bool {
	startsKey := func(r rune) bool { return r == '_' || r == '$' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
	isOther := func(r rune) bool { return !startsKey(r) && r != '-' && (r < '0' || r > '9') }
	for key := range strings.SplitSeq(path, ".") {
		if key == "" || !startsKey(rune(key[0])) || strings.ContainsFunc(key, isOther) {
			return false
		}
	}
	return true
}
