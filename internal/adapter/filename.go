package adapter

import (
	"path/filepath"
	"strings"
)

// ProposedID returns the ID that a file's name claims, or "".
func (f *Files) ProposedID(path string) string {
	if f.IDInName.re == nil {
		return ""
	}
	if match := f.IDInName.re.FindStringSubmatch(Stem(path)); match != nil {
		return match[1]
	}
	return ""
}

// SidePath returns where a session's side file would be, or "" if the agent has none.
func (f *Files) SidePath(path string) string {
	if f.Side == "" {
		return ""
	}
	return filepath.Join(filepath.Dir(path), strings.ReplaceAll(f.Side, "{stem}", Stem(path)))
}

// Compression returns the ending that marks a file as compressed, or "".
func Compression(path string) string {
	if ext := filepath.Ext(path); ext == ".gz" || ext == ".zst" {
		return ext
	}
	return ""
}

// IsJSONL reports whether a name is that of a JSON Lines file, compressed or not.
func IsJSONL(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, Compression(path)), ".jsonl")
}

// IsPlainFormOf reports whether one name is that of a compressed file, and the other that of the same file plain.
func IsPlainFormOf(plain, compressed string) bool {
	return Compression(plain) == "" && Compression(compressed) != "" && Stem(plain) == Stem(compressed)
}

// Stem returns a file's name without ".jsonl" and any compression.
func Stem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), Compression(path))
	return strings.TrimSuffix(name, ".jsonl")
}
