package jq

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"
)

// summarise returns a tool's input as one line of "key: value" pairs, for a call that has no main argument.
func summarise(input []byte) string {
	var line strings.Builder
	line.Grow(len(input) + bytes.Count(input, []byte(","))) // To grow by steps would take four times a long one's size.
	writeSummary(&line, gjson.Parse(stringOf(input)), 0)
	return line.String()
}

func writeSummary(line *strings.Builder, value gjson.Result, depth int) {
	// gjson scans a value again at each level, and nobody reads a line that is nested deeper than this.
	const maxDepth = 6
	if !value.IsObject() && !value.IsArray() {
		line.WriteString(strings.Join(strings.Fields(value.String()), " "))
		return
	}
	if depth == maxDepth {
		line.WriteString("…")
		return
	}
	if depth > 0 {
		line.WriteString("(")
		defer line.WriteString(")")
	}
	separator := ""
	for key, element := range value.ForEach {
		if element.Type == gjson.Null {
			continue
		}
		line.WriteString(separator)
		separator = ", "
		if value.IsObject() {
			line.WriteString(key.Str + ": ")
		}
		writeSummary(line, element, depth+1)
	}
}
