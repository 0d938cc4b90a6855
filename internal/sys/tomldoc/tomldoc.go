// Package tomldoc decodes TOML strictly and reports each fault with its line.
package tomldoc

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"sort"
	"strings"

	"github.com/BurntSushi/toml"

	"ompkit/internal/sys/exit"
)

// Document is TOML text and the file that it came from.
type Document struct {
	Path string
	Text string
}

// Key addresses a value: each element is a key's name or an index into an array.
type Key []string

// Decode decodes a document whose "version" is at most newest. An unknown key is an error.
func Decode[T any](doc Document, newest int) (*T, error) {
	// The text is parsed only once, since every run of every program decodes all the adapters.
	var parsed toml.Primitive
	meta, err := toml.Decode(doc.Text, &parsed)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, doc.errorAt(syntax.Position.Line, syntax.Message)
	}
	if err != nil {
		return nil, doc.errorAt(1, err.Error())
	}
	var header struct{ Version *int }
	err = meta.PrimitiveDecode(parsed, &header)
	// The version comes first: it explains every other fault in a newer file.
	if v := header.Version; err == nil && v != nil && (*v < 1 || *v > newest) {
		return nil, doc.Errorf(Key{"version"}, "version %d is unknown; this release reads version %d", *v, newest)
	}

	value := new(T)
	if err := decodeParsed(&meta, parsed, value); err == nil {
		return value, nil
	}
	line, prefix := doc.firstStatement(func(prefix string) bool { return decodeStrictly(prefix, new(T)) != nil })
	return nil, doc.errorAt(line, decodeStrictly(prefix, new(T)).Error())
}

// Errorf returns an error at the line of key, or of its nearest parent that is present.
func (d Document) Errorf(key Key, format string, args ...any) error {
	for !defines(d.Text, key) {
		key = key[:len(key)-1]
	}
	line, _ := d.firstStatement(func(prefix string) bool { return defines(prefix, key) })
	return d.errorAt(line, fmt.Sprintf(format, args...))
}

func (d Document) errorAt(line int, message string) error {
	return exit.Errorf(exit.Usage, "%s:%d: %s", d.Path, line, message)
}

// firstStatement finds the statement with which holds becomes true of the text so far, and returns its
// line and the text up to its end. It bisects because the decoder keeps no position for an unknown
// key, and only the last position for a key of repeated tables.
func (d Document) firstStatement(holds func(prefix string) bool) (line int, prefix string) {
	lines := strings.SplitAfter(d.Text, "\n")
	// A statement can span lines, so through returns the shortest text that includes a line and parses.
	through := func(line int) string {
		for last := line; last < len(lines); last++ {
			if last > line && !mayCloseValue.MatchString(lines[last]) {
				continue
			}
			text := strings.Join(lines[:last+1], "")
			if _, err := toml.Decode(text, &struct{}{}); err == nil {
				return text
			}
		}
		return d.Text
	}
	index := sort.Search(len(lines), func(i int) bool { return holds(through(i)) })
	return index + 1, through(index)
}

var (
	mayCloseValue   = regexp.MustCompile(`(?m)([\]}]|"""|''')\s*(#.*)?$`)
	decoderPosition = regexp.MustCompile(`^toml: (?:line \d+ )?\(last key "(.*?)"\): `)
)

// decodeStrictly parses text, and decodes it as decodeParsed does.
func decodeStrictly[T any](text string, into *T) error {
	var parsed toml.Primitive
	meta, err := toml.Decode(text, &parsed)
	if err != nil {
		return err
	}
	return decodeParsed(&meta, parsed, into)
}

// decodeParsed refuses unknown keys, and keys that differ only in case. Its errors have no line.
func decodeParsed[T any](meta *toml.MetaData, parsed toml.Primitive, into *T) error {
	if err := meta.PrimitiveDecode(parsed, into); err != nil {
		return errors.New(decoderPosition.ReplaceAllString(err.Error(), "$1: "))
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("unknown key %q", unknown[0].String())
	}
	return checkSpellings(meta, parsed, reflect.TypeFor[T]())
}

// defines reports whether text has a value at key.
func defines(text string, key Key) bool {
	var node any
	_, _ = toml.Decode(text, &node) // The callers pass only text that parses.
	for _, step := range key {
		node = child(node, step)
		if node == nil {
			return false
		}
	}
	return true
}

func child(node any, step string) any {
	switch node := node.(type) {
	case map[string]any:
		for name, value := range node {
			if strings.EqualFold(name, step) { // The decoder ignores case too when it matches a struct's fields.
				return value
			}
		}
	case []map[string]any:
		return element(node, step)
	case []any:
		return element(node, step)
	}
	return nil
}

func element[T any](array []T, step string) any {
	for i, value := range array {
		if fmt.Sprint(i) == step {
			return value
		}
	}
	return nil
}
