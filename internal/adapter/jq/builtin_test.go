package jq

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ompkit/internal/adapter"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/jsonl"
	"ompkit/internal/testkit/seeded"
)

func builtin(t testing.TB) map[string]*Program {
	specs, err := adapter.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	programs := map[string]*Program{}
	for _, spec := range specs {
		if !spec.HasSessions() {
			continue
		}
		program, err := Compile(spec)
		if err != nil {
			t.Fatal(err)
		}
		programs[spec.Name] = program
	}
	return programs
}

// samples returns every line that an agent wrote, in sessions and in sub-agents' files alike.
func samples(t *testing.T, agent string) (lines [][]byte) {
	dirs := map[string][]string{
		"omp":    {"home/.omp", "home/custom-sessions", "rewrite"},
		"claude": {"home/.claude/projects"},
		"codex":  {"home/.codex/sessions", "home/.codex/archived_sessions"},
		"pi":     {"pi"},
		// A script replays opencode's samples, whose records a query has to make.
		"opencode": {},
	}
	if dirs[agent] == nil {
		dirs[agent] = []string{"homes/" + agent}
	}
	for _, dir := range dirs[agent] {
		err := filepath.WalkDir("../../../testscript/testdata/"+dir, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !adapter.IsJSONL(path) {
				return err
			}
			data, err := os.ReadFile(path)
			lines = append(lines, bytes.Split(bytes.TrimSpace(data), []byte("\n"))...)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return lines
}

func events(t *testing.T, p *Program, line string) []event.Event {
	t.Helper()
	record, err := Decode(jsonl.Record{Bytes: []byte(line)})
	if err != nil {
		t.Fatalf("%s %v", line, err)
	}
	all, err := p.Events(t.Context(), Setting{}, []Record{record})
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return all[0]
}

func TestNothingInTheSamplesIsUnsupported(t *testing.T) {
	for name, program := range builtin(t) {
		if program.spec.Database != nil {
			continue
		}
		count := 0
		for _, line := range samples(t, name) {
			for _, e := range events(t, program, string(line)) {
				count++
				if e.Type == event.Unsupported {
					t.Errorf("%s: %s", name, e.Text)
				}
			}
		}
		least := 100
		if name != "omp" && name != "claude" && name != "codex" { // The others have few samples.
			least = 20
		}
		if count < least {
			t.Errorf("%s: only %d events", name, count)
		}
	}
}

// These types of record are known from the agents' sources and documentation, but most are in no sample.
func TestEveryKnownTypeHasItsClass(t *testing.T) {
	const (
		ompEntry   = `{"type":%q}`
		ompRole    = `{"type":"message","message":{"role":%q,"files":[]}}`
		system     = `{"type":"system","subtype":%q}`
		codexItem  = `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":%q}}}`
		codexEvent = `{"type":"event_msg","payload":{"type":%q}}`
		response   = `{"type":"response_item","payload":{"type":%q}}`
		wrapped    = `{"type":%q,"payload":{}}`
	)
	programs := builtin(t)
	for _, class := range []struct{ agent, shape, kind, names string }{
		{"omp", ompEntry, "status", `
			model_change thinking_level_change title_change compaction reset_boundary service_tier_change
			branch_summary mode_change label ttsr_injection custom custom_message`},
		{"omp", ompEntry, "", "title session session_init model_usage credential_pin"},
		{"omp", ompRole, "status", "fileMention developer custom hookMessage branchSummary compactionSummary"},
		{"pi", ompEntry, "status", `
			model_change thinking_level_change compaction branch_summary label session_info custom_message`},
		{"pi", ompEntry, "", "session custom"},
		{"pi", ompRole, "status", "custom hookMessage branchSummary compactionSummary"},
		{"claude", system, "status", `
			turn_duration compact_boundary local_command informational model_fallback stop_hook_summary
			microcompact_boundary away_summary bridge_status scheduled_task_fire permission_retry agents_killed`},
		{"claude", wrapped, "", `
			custom-title ai-title agent-name summary attachment last-prompt queue-operation mode permission-mode
			atis-latch tools-used cost-state agent-color relocated worktree-state file-history-snapshot api-request
			api-request-route api-request-shape api-request-blob progress tag pr-link frame-link agent-setting
			task-summary bridge-session content-replacement attribution-snapshot file-history-delta fork-context-ref
			speculation-accept history-suppression marble-origami-commit marble-origami-snapshot
			artifact-autoreact-ledger artifact-comment-monitor`},
		{"codex", response, "tool", `
			function_call custom_tool_call function_call_output custom_tool_call_output local_shell_call
			web_search_call image_generation_call tool_search_call tool_search_output`},
		{"codex", response, "status", "agent_message"},
		{"codex", response, "", `
			message reasoning additional_tools compaction context_compaction configuration_update ghost_snapshot`},
		{"codex", codexItem, "assistant", "AgentMessage Plan"},
		{"codex", codexItem, "status", "EnteredReviewMode ExitedReviewMode HookPrompt SubAgentActivity"},
		{"codex", codexItem, "", `
			CommandExecution FileChange CollabAgentToolCall ContextCompaction McpToolCall DynamicToolCall WebSearch
			ImageView ImageGeneration FunctionCallOutput Sleep`},
		{"codex", codexEvent, "assistant", "agent_message agent_reasoning agent_reasoning_raw_content"},
		{"codex", codexEvent, "error", "error"},
		{"codex", codexEvent, "status", `
			task_started task_complete turn_aborted thread_rolled_back thread_goal_updated thread_name_updated
			entered_review_mode exited_review_mode sub_agent_activity undo_completed`},
		{"codex", codexEvent, "", `
			token_count thread_settings_applied context_compacted exec_command_end patch_apply_end mcp_tool_call_end
			web_search_end image_generation_end`},
		{"codex", wrapped, "status", "compacted inter_agent_communication"},
		{"codex", wrapped, "", `
			session_meta turn_context world_state token_usage_record dynamic_tools_updated
			inter_agent_communication_metadata security_risk_score`},
	} {
		for name := range strings.FieldsSeq(class.names) {
			line := fmt.Sprintf(class.shape, name)
			got := ""
			for _, e := range events(t, programs[class.agent], line) {
				got += string(e.Kind)
				if e.Type == event.Unsupported {
					got += "/unsupported"
				}
			}
			if got != class.kind {
				t.Errorf("%s: %s gives %q, want %q", class.agent, line, got, class.kind)
			}
		}
	}
}

// When a format changes, a built-in adapter says "unsupported". It does not stop the tail.
func TestNoShapeOfRecordIsTheAdaptersFault(t *testing.T) {
	others := []any{
		nil, true, 1.5, "", "text",
		[]any{}, []any{nil}, []any{"a", 1.0}, map[string]any{}, map[string]any{"type": 1.0},
	}
	for name, program := range builtin(t) {
		lines := samples(t, name)
		for line := range strings.Lines(program.spec.Examples().Text) {
			if line[0] == '{' {
				lines = append(lines, []byte(strings.TrimSpace(line)))
			}
		}
		seeded.Check(t, func(t *rapid.T) {
			records := make([]Record, 200)
			for i := range records {
				fromEnd := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
				records[i], _ = Decode(jsonl.Record{Bytes: lines[len(lines)-1-fromEnd]})
				slots := slotsIn(records[i].value)
				set := slots[rapid.IntRange(0, len(slots)-1).Draw(t, "slot")]
				set(rapid.SampledFrom(others).Draw(t, "value"))
			}
			if done, err := program.Events(t.Context(), Setting{Counting: true}, records); err != nil {
				t.Fatalf("%v, on %v", err, records[len(done)].value)
			}
		})
	}
}

// slotsIn returns a setter for each value inside another.
func slotsIn(value any) (slots []func(any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			slots = append(slots, func(other any) { value[key] = other })
			slots = append(slots, slotsIn(value[key])...)
		}
	case []any:
		for i := range value {
			slots = append(slots, func(other any) { value[i] = other })
			slots = append(slots, slotsIn(value[i])...)
		}
	}
	return slots
}
