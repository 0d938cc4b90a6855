//go:build realagents

package testscript

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ompkit/internal/adapter"
	"ompkit/internal/adapter/jq"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/jsonl"
)

// TestRealAgentsCodexSchema holds the Codex adapter against each variant in the schema that the installed Codex
// prints. A new release of Codex so fails here before its records reach a user as "unsupported".
func TestRealAgentsCodexSchema(t *testing.T) {
	root := printCodexSchema(t)
	program := codexProgram(t)
	records := append(root.samples(root, bare), root.samples(root, full)...)

	var all strings.Builder
	for _, record := range records {
		line := encode(t, record)
		all.WriteString(line)
		// The item of a tool is read further if its ID says that a script called the tool.
		inScript := strings.ReplaceAll(line, `id":"x"`, `id":"exec-1"`)
		for _, form := range []string{line, inScript} {
			for _, name := range unsupportedIn(t, program, form) {
				t.Errorf("%s: %s", name, form)
			}
		}
	}

	// These would be missing if the schema were laid out anew and the samples no longer reached into it.
	for _, variant := range []string{
		`"type":"retained_context"`, `"type":"custom_tool_call"`, `"type":"token_count"`, `"type":"FileChange"`,
		`"kind":"web.search"`, `"type":"local_audio"`, `"type":"input_audio"`, `"type":"transcript_segment"`,
	} {
		if !strings.Contains(all.String(), variant) {
			t.Errorf("no record was made with %s", variant)
		}
	}

	// A variant that Codex might add has to be noticed, at each level.
	for _, name := range []string{"EventMsg", "ItemPayload_for_ResponseItem", "TurnItem", "UserInput", "RealtimeItem"} {
		union := root.Definitions[name]
		known := union.OneOf
		union.OneOf = []*schema{{
			Required:   []string{"type"},
			Properties: map[string]*schema{"type": {Enum: []any{"made_up"}}},
		}}
		noticed := slices.ContainsFunc(root.samples(root, bare), func(record any) bool {
			return slices.ContainsFunc(unsupportedIn(t, program, encode(t, record)), func(text string) bool {
				return strings.HasSuffix(text, " made_up")
			})
		})
		if !noticed {
			t.Errorf("a new variant of %s would go unnoticed", name)
		}
		union.OneOf = known
	}
}

func printCodexSchema(t *testing.T) *schema {
	installed := os.Getenv("OMPKIT_AGENTS")
	if installed == "" {
		t.Fatal("OMPKIT_AGENTS is not set; run .ci/real-agents")
	}
	requireLoopbackOnly(t)
	home := t.TempDir()
	program := filepath.Join(installed, "current", "node_modules", ".bin", "codex")
	codex := exec.CommandContext(t.Context(), program, "app-server", "generate-internal-json-schema", "-o", home)
	codex.Dir = home
	codex.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")} // The program is a script that needs node.
	if output, err := codex.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	printed, err := os.ReadFile(filepath.Join(home, "RolloutLine.json"))
	if err != nil {
		t.Fatal(err)
	}
	root := &schema{}
	if err := json.Unmarshal(printed, root); err != nil {
		t.Fatal(err)
	}
	return root
}

func codexProgram(t *testing.T) *jq.Program {
	specs, err := adapter.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	index := slices.IndexFunc(specs, func(spec *adapter.Adapter) bool { return spec.Name == "codex" })
	program, err := jq.Compile(specs[index])
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func encode(t *testing.T, record any) string {
	line, err := json.Marshal(record)
	if err != nil {
		t.Fatal(err)
	}
	return string(line)
}

// unsupportedIn returns the text of each "unsupported" event that a record gives in a paginated file.
func unsupportedIn(t *testing.T, program *jq.Program, line string) (texts []string) {
	header, _ := jq.Decode(jsonl.Record{Bytes: []byte(`{"payload":{"history_mode":"paginated"}}`)})
	record, err := jq.Decode(jsonl.Record{Bytes: []byte(line)})
	if err != nil {
		t.Fatal(err)
	}
	setting := jq.Setting{Counting: true, First: func() jq.Record { return header }}
	events, err := program.Events(t.Context(), setting, []jq.Record{record})
	if err != nil {
		t.Fatalf("%v: %s", err, line)
	}
	for _, e := range events[0] {
		if e.Type == event.Unsupported {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

// schema is as much of JSON Schema as Codex uses to give a value its shape.
type schema struct {
	Ref                  string `json:"$ref"`
	Type                 any
	Enum                 []any
	Required             []string
	Properties           map[string]*schema
	AdditionalProperties *schema
	Items                *schema
	OneOf, AnyOf, AllOf  []*schema
	Definitions          map[string]*schema
}

// UnmarshalJSON takes true and false, which are schemas too, for one that says nothing.
func (s *schema) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	type plain schema
	return json.Unmarshal(data, (*plain)(s))
}

// fill says which keys a sample's objects have.
type fill bool

const (
	bare fill = false // An object has only its required keys.
	full fill = true
)

// samples returns values that fit a schema, and among them have each of its variants at any depth.
func (s *schema) samples(root *schema, keys fill) []any {
	if s.Ref != "" {
		return root.Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")].samples(root, keys)
	}
	var variants []any
	for _, variant := range slices.Concat(s.OneOf, s.AnyOf, s.AllOf) {
		variants = append(variants, variant.samples(root, keys)...)
	}
	switch {
	case s.Enum != nil:
		return s.Enum
	case s.Properties != nil && variants != nil:
		return merged(s.objects(root, keys), variants)
	case s.Properties != nil:
		return s.objects(root, keys)
	case variants != nil:
		return variants
	}
	return s.plainValues(root, keys)
}

// objects returns one object with the first sample of each key, and another for each further sample of a key.
func (s *schema) objects(root *schema, keys fill) []any {
	first := map[string]any{}
	var changes []any
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		if keys == bare && !slices.Contains(s.Required, key) {
			continue
		}
		values := s.Properties[key].samples(root, keys)
		first[key] = values[0]
		for _, value := range values[1:] {
			changes = append(changes, map[string]any{key: value})
		}
	}
	return append([]any{first}, merged([]any{first}, changes)...)
}

// merged returns the first of some objects with the keys of each addition in turn.
func merged(objects, additions []any) (results []any) {
	for _, addition := range additions {
		result := maps.Clone(objects[0].(map[string]any))
		maps.Copy(result, addition.(map[string]any))
		results = append(results, result)
	}
	return results
}

// plainValues returns samples for each of the types of a schema that has neither variants nor keys of its own.
func (s *schema) plainValues(root *schema, keys fill) (values []any) {
	types, several := s.Type.([]any)
	if !several {
		types = []any{s.Type}
	}
	for _, name := range types {
		switch {
		case name == "array" && s.Items != nil:
			for _, item := range s.Items.samples(root, keys) {
				values = append(values, []any{item})
			}
		case name == "object" && s.AdditionalProperties != nil:
			for _, value := range s.AdditionalProperties.samples(root, keys) {
				values = append(values, map[string]any{"x": value})
			}
		case name == "string":
			values = append(values, "x")
		case name == "integer" || name == "number":
			values = append(values, 1)
		case name == "boolean":
			values = append(values, true, false)
		case name == "null":
			values = append(values, nil)
		default:
			values = append(values, map[string]any{})
		}
	}
	return values
}
