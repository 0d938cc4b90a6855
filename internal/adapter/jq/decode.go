package jq

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/goccy/go-json"

	"ompkit/internal/sys/jsonl"
)

const maxDepth = 1000

var (
	errMalformed = errors.New("is not valid JSON")
	errTooDeep   = fmt.Errorf("is nested deeper than the limit of %d levels", maxDepth)
)

// Record is a line of a session's file, decoded.
type Record struct {
	value  any
	offset int64
	size   int
}

func (r Record) isObject() bool {
	_, ok := r.value.(map[string]any)
	return ok
}

// Decode returns a line's record, which refers to the line's bytes. Its error is worded
// to follow a subject such as "the record", and never quotes the line.
func Decode(from jsonl.Record) (Record, error) {
	line := from.Bytes
	if tooDeep(line) {
		return Record{}, errTooDeep
	}
	record := Record{offset: from.Offset, size: len(line)}
	if !hasLongNumber(line) {
		if err := json.UnmarshalWithOption(line, &record.value, json.DecodeNoCopyString()); err == nil {
			return record, nil
		}
		record.value = nil // The failed attempt may have left part of a value.
	}
	// This decoder takes twice as long, but keeps whole the numbers
	// that a float cannot hold, such as an ID in a tool's input.
	exact := json.NewDecoder(bytes.NewReader(line))
	exact.UseNumber()
	if err := exact.Decode(&record.value); err != nil || exact.InputOffset() != int64(len(line)) {
		return Record{}, errMalformed
	}
	return record, nil
}

// hasLongNumber reports whether a line may have an integer that a float would round.
func hasLongNumber(line []byte) bool {
	const length = 16
	digit := func(i int) bool { return 0 <= i && i < len(line) && '0' <= line[i] && line[i] <= '9' }
	// Any run of that many digits covers one of the bytes that this loop steps on.
	for i := length - 1; i < len(line); i += length {
		start := i + 1
		end := i
		for digit(end) {
			end++
		}
		for digit(start - 1) {
			start--
		}
		// Digits after a point are a fraction, and digits after a quote are in a string.
		if end-start >= length && (start == 0 || (line[start-1] != '.' && line[start-1] != '"')) {
			return true
		}
		i = max(i, end-1)
	}
	return false
}

// tooDeep reports whether a line is nested deeper than maxDepth. Counting brackets spares most lines the parse.
func tooDeep(line []byte) bool {
	if bytes.Count(line, []byte("{"))+bytes.Count(line, []byte("[")) <= maxDepth {
		return false
	}
	tokens := jsonl.Tokens(line)
	for tokens.StackDepth() <= maxDepth {
		if _, err := tokens.ReadToken(); err != nil {
			return false
		}
	}
	return true
}
