package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// maxDocument is the size of the largest file that is read as one object, which takes memory for two copies of it.
const maxDocument = 256 << 20

// FromDocument turns one JSON object into lines: first the object without a list, and then each item of that.
func FromDocument(source io.ReaderAt, size int64, list string) ([]byte, error) {
	if size > maxDocument {
		return nil, fmt.Errorf("one JSON document that is larger than the limit of %d MiB", maxDocument>>20)
	}
	content := make([]byte, size)
	if _, err := source.ReadAt(content, 0); err != nil && size > 0 {
		return nil, err
	}
	document := jsontext.Value(bytes.TrimPrefix(content, []byte("\ufeff")))
	if document.Compact() != nil || document.Kind() != '{' {
		return nil, errors.New("not one whole JSON object")
	}
	var members []string
	var items gjson.Result
	for key, value := range gjson.ParseBytes(document).ForEach {
		if key.Str == list && value.IsArray() {
			items = value
		} else {
			members = append(members, key.Raw+":"+value.Raw)
		}
	}
	lines := document[:0]
	lines = append(lines, "{"+strings.Join(members, ",")+"}\n"...)
	for _, item := range items.ForEach {
		lines = append(lines, item.Raw...)
		lines = append(lines, '\n')
	}
	return lines, nil
}
