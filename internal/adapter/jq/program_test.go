package jq

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"ompkit/adapters"
	"ompkit/internal/adapter"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/jsonl"
)

const settings = "```toml\n" + `version = 1
command = "x"
home.default = "~/.x"
files.sessions = ["*.jsonl"]
metadata.id = [{ in = "first", path = "id" }]
resume.args = ["{id}"]
` + "```\n"

// document returns an adapter whose first jq block, on line 10, defines ok. The program is in a second, from line 13.
func document(program string) string {
	return settings +
		"```jq\ndef ok: {kind: \"user\", type: \"message\"}; # env, now\n```\n" +
		"```jq\n" + program + "\n```\n" +
		"```example\n{\"n\":1}\n```\n"
}

func checkDocument(t testing.TB, markdown string) error {
	spec, err := adapter.Parse("x.md", markdown)
	if err != nil {
		return err
	}
	program, err := Compile(spec)
	if err != nil {
		return err
	}
	_, err = program.Examples(t.Context())
	return err
}

func TestAFaultyProgramIsNamedWithItsLine(t *testing.T) {
	for program, want := range map[string]string{
		// A program can reach nothing outside the record: not the environment, a file, an output or the time.
		"ok |\nenv.HOME":                     "x.md:14: jq: env is not allowed",
		"ok |\n\"\\($ENV.HOME)\"":            "x.md:14: jq: $ENV is not allowed",
		"{$ENV}":                             "x.md:13: jq: $ENV is not allowed",
		"def unused: [inputs];\nok":          "x.md:13: jq: inputs is not allowed",
		"input_filename":                     "x.md:13: jq: input_filename is not allowed",
		`"lib" | modulemeta`:                 "x.md:13: jq: modulemeta is not allowed",
		"ok | stderr":                        "x.md:13: jq: stderr is not allowed",
		"try halt_error catch ok":            "x.md:13: jq: halt_error is not allowed",
		"select(.at > now - 60) | ok":        "x.md:13: jq: now is not allowed",
		"ok |\n\nwrite(\"/tmp/x\")":          "x.md:15: jq: function not defined: write/1",
		"ok |\n$home":                        "x.md:14: jq: variable not defined: $home",
		"ok |\n| ok":                         `x.md:14: jq: unexpected token "|"`,
		"def only: ok;":                      "x.md:13: jq: the definitions are followed by no expression",
		"def f: . + . | f; \"x\" | try f":    "x.md:13: jq: the program ran past its",
		"try repeat(ok) catch ok":            "x.md:13: jq: the program ran past its",
		`ok + {text: ("x" * 1e9)}`:           "x.md:13: jq: the program ran past its",
		".n.deeper":                          "x.md:13: jq: expected an object but got: number (1)",
		`"hello"`:                            "x.md:13: jq: the program gave an invalid event: it is of type string",
		`ok + {text: 1}`:                     "invalid event: its text is of type number",
		`ok + {cursor: "mine"}`:              "invalid event: it has a key other than",
		`ok + {tool: "bash"}`:                "invalid event: only a tool's event has",
		`ok + {type: "call"}`:                "invalid event: its kind is user, so its type must be message",
		`ok + {kind: "status"}`:              "invalid event: a status's type must be a name of its own",
		`{kind: "error", type: "damaged"}`:   "invalid event: its kind is error",
		`{kind: "status", type: "a\u001bb"}`: "invalid event: a status's type",
	} {
		runtime.GC() // Otherwise the last program's garbage would make room for this one's.
		err := checkDocument(t, document(program))
		if err == nil || !strings.Contains(err.Error(), want) || exit.From(err).Status != exit.Usage {
			t.Errorf("%s: got %v, want %s", program, err, want)
		}
	}
	for _, directive := range []string{`import "a" as $a;`, `include "a";`} {
		markdown := strings.Replace(document("ok"), "def ok", directive+" def ok", 1)
		if err := checkDocument(t, markdown); err == nil || err.Error() != "x.md:10: jq: modules are not allowed" {
			t.Errorf("%s: got %v", directive, err)
		}
	}
	if err := checkDocument(t, document(`{env: .now, input} | "env" | ok`)); err != nil {
		t.Errorf("keys and strings are no calls, but: %v", err)
	}
}

// FuzzAdapter checks that a document is either run or refused with its name and a line.
func FuzzAdapter(f *testing.F) {
	f.Add(document("ok"))
	f.Add(strings.ReplaceAll(document(".n | ok, ok"), "\n", "\r\n"))
	f.Add(settings + "> ~~~jq\n> .\n```example\n=>")
	for _, name := range []string{"omp.md", "claude.md", "codex.md", "pi.md"} {
		markdown, err := adapters.Builtin.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(markdown))
	}
	located := regexp.MustCompile(`^x\.md:\d+: `)
	f.Fuzz(func(t *testing.T, markdown string) {
		err := checkDocument(t, markdown)
		if err != nil && (exit.From(err).Status != exit.Usage || !located.MatchString(err.Error())) {
			t.Errorf("got %v", err)
		}
	})
}

// FuzzDecode checks that both of Decode's decoders agree with the standard library on what is JSON.
func FuzzDecode(f *testing.F) {
	for _, line := range []string{
		`{"a":[1,"\ud800"]}`, `{"a":1}{"b":2}`, "{\"a\":\"\xff\x00\"}",
		`{"a":12345678901234567890}x`, `{"a":1e999}`, `{"a":01}`, `nul`,
	} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		line = bytes.TrimSpace(line)
		record, err := Decode(jsonl.Record{Bytes: line})
		if (err == nil) != json.Valid(line) && !errors.Is(err, errTooDeep) {
			t.Errorf("%q: %v", line, err)
		}
		_, costErr := costOf(line)
		if err == nil && costErr != nil {
			t.Errorf("%q, of which the value is %v: %v", line, record.value, costErr)
		}
	})
}

func TestAToolsInputKeepsItsNumbers(t *testing.T) {
	program := builtin(t)["claude"]
	for padding := range 20 {
		for _, number := range []string{"9007199254740993", "-12345678901234567890123", "1e999", "0.1"} {
			input := `{"a":"` + strings.Repeat("x", padding) + `","n":` + number + `}`
			record := `{"type":"assistant","message":{"content":[{"type":"tool_use","input":` + input + `}]}}`
			got := events(t, program, record)
			if !strings.EqualFold(string(got[0].Input), input) {
				t.Fatalf("%s became %s", input, got[0].Input)
			}
		}
	}
}
