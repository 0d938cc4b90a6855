package classify

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/goccy/go-json"
)

const maxDepth = 1000

var (
	errMalformed = errors.New("is not valid JSON")
	errTooDeep   = fmt.Errorf("is nested deeper than the limit of %d levels", maxDepth)
)

// Record is a line of a session's file, decoded.
type Record struct {
	value any
	size  int
}

// Decode returns a line's record. Its error says what the line is, and never quotes it.
func Decode(line []byte) (Record, error) {
	if tooDeep(line) {
		return Record{}, errTooDeep
	}
	record := Record{size: len(line)}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber() // a tool's input can hold an ID that a float would round
	if decoder.Decode(&record.value) != nil || decoder.InputOffset() != int64(len(line)) {
		return Record{}, errMalformed
	}
	return record, nil
}

func tooDeep(line []byte) bool {
	if bytes.Count(line, []byte("{"))+bytes.Count(line, []byte("[")) <= maxDepth {
		return false
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(line), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for tokens.StackDepth() <= maxDepth {
		if _, err := tokens.ReadToken(); err != nil {
			return false
		}
	}
	return true
}
