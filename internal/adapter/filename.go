package adapter

import (
	"path/filepath"
	"strings"
)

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

// IsPlainFormOf reports whether one name is that of a compressed file or of a document,
// and the other that of the same file as plain JSON Lines.
func IsPlainFormOf(plain, other string) bool {
	if strings.HasSuffix(other, documentEnding) {
		return plain == LinesFormOf(other)
	}
	return Compression(plain) == "" && Compression(other) != "" && Stem(plain) == Stem(other)
}

const documentEnding = ".json"

// LinesFormOf returns the name that a document has once its agent has converted it to JSON Lines.
func LinesFormOf(document string) string {
	return strings.TrimSuffix(document, documentEnding) + ".jsonl"
}

// Stem returns a file's name without ".jsonl" and any compression.
func Stem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), Compression(path))
	return strings.TrimSuffix(name, ".jsonl")
}
