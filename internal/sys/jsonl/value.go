package jsonl

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Time returns the time in a value that is RFC 3339 or Unix milliseconds, or else the zero time.
func Time(value gjson.Result) time.Time {
	if value.Type == gjson.Number {
		return Millis(value.Int())
	}
	return value.Time()
}

// Millis returns the time for some Unix milliseconds, or the zero time if RFC 3339 could not write that.
func Millis(millis int64) time.Time {
	const year10000 = 253402300800000
	if millis <= 0 || millis >= year10000 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}

// Get returns the value at a path. It stops at a nested value that is no object,
// where gjson would go on through the whole record.
func Get(record []byte, path string) gjson.Result {
	last := strings.LastIndexByte(path, '.')
	if last > strings.IndexByte(path, '.') && !gjson.GetBytes(record, path[:last]).IsObject() {
		return gjson.Result{}
	}
	return gjson.GetBytes(record, path)
}

// IsPlainWord reports whether every encoder of JSON writes a text as it is.
func IsPlainWord(text string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
	return strings.Trim(text, plain) == ""
}
