package jsonl

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// FuzzSplit checks that the parts of a line add up to it, and that only the last one can be torn.
func FuzzSplit(f *testing.F) {
	for _, line := range []string{
		`{"a":1}{"b":[{}]}`, `{"a":"}{"}`, `{"a":1}{"b":{"c":1}{"d":2}`, "\x00\x00{\"a\":\"\xff\"}\x00", `[1]{}{"a":1}`,
		`{"":"}{"} `,
	} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		const offset = 100
		parts := Records(Record{Offset: offset, Bytes: bytes.Clone(line)})
		var joined []byte
		for i, part := range parts {
			if part.Offset != offset+int64(len(joined)) {
				t.Errorf("%q is said to be at %d", part.Bytes, part.Offset)
			}
			joined = append(joined, part.Bytes...)
			isZeros := len(bytes.Trim(part.Bytes, "\x00")) == 0
			if i < len(parts)-1 && !isZeros && !json.Valid(part.Bytes) {
				t.Errorf("something is taken from behind %q", part.Bytes)
			}
		}
		if !bytes.Equal(joined, line) || len(parts) > 1 && json.Valid(line) {
			t.Errorf("the %d parts add up to %q", len(parts), joined)
		}
	})
}

// FuzzFromDocument checks the lines of a document against the standard library's reading of it.
func FuzzFromDocument(f *testing.F) {
	for _, document := range []string{
		"{\n \"id\": 1e999,\n \"list\": [{\"a\": \"\\n\"},\n[ ], null]\n}\n", "\ufeff{\"\\u006cist\":[1]}",
		`{"list":{"list":[1]}}`, `{"list":[1],"list":[]}`, `{"list":[1`, `{}{}`, `[]`, ``,
	} {
		f.Add(document)
	}
	f.Fuzz(func(t *testing.T, document string) {
		lines, err := FromDocument(strings.NewReader(document), int64(len(document)), "list")
		whole, isObject := plainValue(strings.TrimPrefix(document, "\ufeff")).(map[string]any)
		if (err == nil) != isObject {
			t.Fatalf("got %q, %v", lines, err)
		}
		if err != nil {
			return
		}
		var got []any
		for line := range strings.Lines(string(lines)) {
			got = append(got, plainValue(line))
		}
		items, isList := whole["list"].([]any)
		if isList {
			delete(whole, "list")
		}
		if !reflect.DeepEqual(got, append([]any{whole}, items...)) {
			t.Errorf("got %q", lines)
		}
	})
}

// plainValue returns the value of a text, or else the error.
func plainValue(text string) (value any) {
	var raw json.RawMessage
	err := json.Unmarshal([]byte(text), &raw)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // The text is known to be valid.
	return value
}
