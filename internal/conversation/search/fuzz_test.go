package search

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ompkit/internal/sys/jsonl"
)

// FuzzPrefilter checks that no lines are ruled out in which a plain walk finds a match outside of the format's words.
func FuzzPrefilter(f *testing.F) {
	f.Add("type", false, `{"type":"type","a":{"type":1}}`+"\n"+`{"a":{"b":{"type":1}}}`)
	f.Add("zebra|ki+osk", true, `{"a":"]}\\","zebra":[{"type":"ZEBRA"}]}`)
	f.Add("(?:straße){1,2}", true, `{"K":"\"zebra\":","subtype":"a","b":"STRA\u1e9eE"}`)
	f.Add("^abc$", false, `{"abc":"`+strings.Repeat("ab ", 30)+`","b":"a\u001b[1mbc"}`)
	// An adapter with a [search] table promises that its agent writes no such escape.
	escapedASCII := regexp.MustCompile(`\\u00[2-7]`)
	f.Fuzz(func(t *testing.T, expression string, ignoreCase bool, lines string) {
		pattern, err := Compile(expression, ignoreCase)
		if err != nil || escapedASCII.MatchString(lines) {
			return
		}
		if newPrefilter(pattern.tree, "", nil).passes([]byte(lines), new([]byte)) {
			return
		}
		for line := range bytes.Lines([]byte(lines)) {
			if !jsonl.Valid(line) {
				return
			}
			if slices.ContainsFunc(textsOutsideFormat(line), pattern.re.MatchString) {
				t.Fatalf("%s is ruled out for %s", line, pattern.re)
			}
		}
	})
}

// textsOutsideFormat returns the strings of a record, other than the keys and the types of its outer levels.
func textsOutsideFormat(record []byte) (texts []string) {
	tokens := jsonl.Tokens(record)
	var key string
	for {
		token, err := tokens.ReadToken()
		if err != nil {
			return texts
		}
		if token.Kind() != '"' {
			continue
		}
		container, length := tokens.StackIndex(tokens.StackDepth())
		isKey := container == '{' && length%2 == 1
		if isKey {
			key = token.String()
		}
		isType := container == '{' && strings.HasSuffix(key, "type")
		if tokens.StackDepth() > formatDepth || !isKey && !isType {
			texts = append(texts, asShown(token.String()))
		}
	}
}
