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
	// unbuilt has the parts of a dense record that the program has been given a stand-in for.
	unbuilt []unbuilt
}

func (r Record) isObject() bool {
	_, ok := r.value.(map[string]any)
	return ok
}

// Decode returns a line's record, which refers to the line's bytes. Its error is worded
// to follow a subject such as "the record", and never quotes the line.
func Decode(from jsonl.Record) (Record, error) {
	return decode(from, readsAll)
}

// Decode is the package's Decode, but may leave out of a dense record what the program does not read.
func (p *Program) Decode(from jsonl.Record) (Record, error) {
	return decode(from, p.mayRead)
}

func decode(from jsonl.Record, mayRead reading) (record Record, err error) {
	record = Record{offset: from.Offset, size: len(from.Bytes)}
	dense, err := isDense(from.Bytes)
	if err != nil {
		return Record{}, err
	}
	if dense {
		record.value, record.unbuilt, err = decodeDense(from, mayRead)
	} else {
		record.value, err = decodeValue(from.Bytes)
	}
	if err != nil {
		return Record{}, err
	}
	return record, nil
}

// decodeValue returns a value that refers to the text's bytes.
func decodeValue(text []byte) (any, error) {
	if !hasLongNumber(text) {
		var value any
		if json.UnmarshalWithOption(text, &value, json.DecodeNoCopyString()) == nil {
			return value, nil
		}
	}
	// This decoder takes twice as long, but keeps whole the numbers
	// that a float cannot hold, such as an ID in a tool's input.
	exact := json.NewDecoder(bytes.NewReader(text))
	exact.UseNumber()
	var value any
	if exact.Decode(&value) != nil || exact.InputOffset() != int64(len(text)) {
		return nil, errMalformed
	}
	return value, nil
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

// mayBeDeepOrDense counts a line's punctuation, which spares most lines the parse that costOf needs.
func mayBeDeepOrDense(line []byte) bool {
	if len(line) <= maxDepth {
		return false
	}
	brackets := bytes.Count(line, []byte("{")) + bytes.Count(line, []byte("["))
	return brackets > maxDepth || bytes.Count(line, []byte(",")) > denseCost/(2*valueCost)
}

// These are about the bytes of memory that a decoded value takes, and those that an object takes on top.
const (
	valueCost  = 40
	objectCost = 300
)

// costOf returns about how much memory a text takes once it is decoded.
func costOf(text []byte) (cost int, _ error) {
	tokens := jsonl.Tokens(text)
	for {
		token, err := tokens.ReadToken()
		switch {
		case err != nil:
			return 0, errMalformed
		case tokens.StackDepth() > maxDepth:
			return 0, errTooDeep
		case token.Kind() == '{':
			cost += valueCost + objectCost
		case token.Kind() != '}' && token.Kind() != ']':
			cost += valueCost
		}
		if tokens.StackDepth() > 0 {
			continue
		}
		if tokens.InputOffset() != int64(len(text)) {
			return 0, errMalformed
		}
		return cost, nil
	}
}
