package jq

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/itchyny/gojq"

	"ompkit/internal/sys/jsonl"
)

// FuzzDense checks the dense decoder against the plain one. It takes apart only
// what is large, so the record has much white space between its two halves.
func FuzzDense(f *testing.F) {
	f.Add(`{"a":[1,{"b":-0.5e3},"\ud800",`, `[],12345678901234567890],"a\u0062":null}`)
	f.Add(`[{"a":1,"a":[`, `]},{"a":1},{"a":1},true]`)
	f.Add("{\"\xff\xff\":1,\"\\ud800\\u0041\":", "\"\xff\"}")
	padding := strings.Repeat(" ", 64<<10)
	f.Fuzz(func(t *testing.T, start, end string) {
		if !jsonl.Valid([]byte(start + "\n" + end)) {
			return
		}
		line := strings.TrimSpace(start + padding + end)
		want, wantErr := decodeValue([]byte(line))
		got, _, err := decodeDense(jsonl.Record{Bytes: []byte(line)}, readsAll)
		if err != nil || wantErr != nil || gojq.Compare(got, want) != 0 {
			t.Errorf("got %#v, %v; want %#v, %v", got, err, want, wantErr)
		}
	})
}

// FuzzChanges checks that the diff of two texts makes the one into the other, whatever the file is called.
func FuzzChanges(f *testing.F) {
	f.Add("a.go", "one\ntwo\n", "one\n2\nthree")
	f.Add("a\n@@ -1 +1 @@", "", "-- a\r\n\\\n")
	f.Add("~/a", strings.Repeat("a\nb\nc\n", 6), "x\n"+strings.Repeat("a\nb\nc\n", 5)+"y\n")
	f.Fuzz(func(t *testing.T, path, before, after string) {
		// The strings of a decoded record are valid.
		path = strings.ToValidUTF8(path, "")
		before = strings.ToValidUTF8(before, "")
		after = strings.ToValidUTF8(after, "")
		given := map[string]any{"path": path, "op": "update", "old": before, "new": after}
		changes, err := toChanges([]any{given}, "/app")
		if (err != nil) != (path == "") {
			t.Fatal(err)
		}
		if err == nil && patch(t, before, changes[0].Diff) != after {
			t.Errorf("%q does not become %q by:\n%s", before, after, changes[0].Diff)
		}
	})
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@\n$`)

// patch applies a unified diff, and fails unless its lines are just where it says.
func patch(t *testing.T, text, diff string) string {
	old := slices.Collect(strings.Lines(text))
	lines := slices.Collect(strings.Lines(diff))
	var patched []string
	used := 0
	for i := len([]string{"---", "+++"}); i < len(lines); i++ {
		line := lines[i]
		if i+1 < len(lines) && lines[i+1] == "\\ No newline at end of file\n" {
			line = strings.TrimSuffix(line, "\n")
			i++
		}
		header := hunkHeader.FindStringSubmatch(line)
		switch {
		case header != nil:
			start := linesAhead(header[1], header[2])
			patched = append(patched, old[used:start]...)
			used = start
			if linesAhead(header[3], header[4]) != len(patched) {
				t.Fatalf("%q is misplaced, in:\n%s", line, diff)
			}
		case line[0] == '+':
			patched = append(patched, line[1:])
		case line == " "+old[used]:
			patched = append(patched, old[used])
			used++
		case line == "-"+old[used]:
			used++
		default:
			t.Fatalf("%q does not fit, in:\n%s", line, diff)
		}
	}
	return strings.Join(append(patched, old[used:]...), "")
}

// linesAhead returns how many lines come before a hunk. An empty one has the number of the last of those.
func linesAhead(number, length string) int {
	first, _ := strconv.Atoi(number)
	if length == ",0" {
		return first
	}
	return first - 1
}
