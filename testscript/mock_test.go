//go:build realagents

package testscript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// mockModel speaks just enough of the Anthropic Messages and OpenAI Responses
// APIs. Its reply shows which conversation the agent sent and whose settings it
// used: "heard one+two via work", for the prompts say-one and say-two and the
// base URL /work. It answers the prompts use-shell, use-gate, use-read and use-task with a tool call.
type mockModel struct {
	url  string
	log  lockedBuffer // a line for each turn: what was heard, the model, how hard it is to think, and the key
	read int          // of the log
}

type object = map[string]any

var (
	prompt     = regexp.MustCompile(`say-([a-z]+)`)
	toolPrompt = regexp.MustCompile(`use-(shell|gate|read|task)\b`)
	toolResult = regexp.MustCompile(`"type":"(tool_result|function_call_output)"`)
)

// gate holds a turn until the script lets it go on.
const gate = "touch waiting; until test -e open; do sleep 0.1; done"

// tools has the input for each agent's name for a tool.
var tools = map[string]map[string]object{
	"shell": {"bash": {"command": "echo ran-$((6 * 7))"}, "exec_command": {"cmd": "echo ran-$((6 * 7))", "login": false}},
	"gate":  {"bash": {"command": gate}, "exec_command": {"cmd": gate, "login": false, "yield_time_ms": 30000}},
	"read":  {"read": {"path": "notes.txt"}},
	"task":  {"task": {"context": "A test.", "tasks": []object{{"name": "Helper", "agent": "task", "task": "say-helper"}}}},
}

func (m *mockModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct {
		Model           string
		Tools           []struct{ Name string }
		Messages, Input json.RawMessage
	}
	label, endpoint, _ := strings.Cut(r.URL.Path[1:], "/")
	if strings.HasPrefix(endpoint, "v1/snapshot") { // OMP takes the mock for an auth broker.
		fmt.Fprintf(&m.log, "broker %s %s\n", label, r.Header.Get("Authorization"))
	}
	if json.Unmarshal(body, &request) != nil || endpoint != "v1/messages" && endpoint != "v1/responses" {
		http.NotFound(w, r)
		return
	}

	var heard []string
	for _, match := range prompt.FindAllStringSubmatch(string(request.Messages)+string(request.Input), -1) {
		if !slices.Contains(heard, match[1]) {
			heard = append(heard, match[1])
		}
	}
	reply := fmt.Sprintf("heard %s via %s.", strings.Join(heard, "+"), label)

	if len(request.Tools) > 0 {
		effort := gjson.GetManyBytes(body, "output_config.effort", "reasoning.effort", "thinking.budget_tokens")
		fmt.Fprintf(&m.log, "%s %s %s %s\n", strings.Join(heard, "+"), request.Model,
			cmp.Or(effort[0].String(), effort[1].String(), effort[2].String(), "-"), cmp.Or(r.Header.Get("X-Api-Key"), r.Header.Get("Authorization")))
	}

	// With more such prompts than results, the last is still waiting for its call.
	conversation := string(request.Messages) + string(request.Input)
	var tool string
	var input object
	if asked := toolPrompt.FindAllStringSubmatch(conversation, -1); len(asked) > len(toolResult.FindAllString(conversation, -1)) {
		for _, offered := range request.Tools {
			if known, ok := tools[asked[len(asked)-1][1]][strings.ToLower(strings.TrimPrefix(offered.Name, "_"))]; ok {
				tool, input = offered.Name, known
			}
		}
	}
	arguments, _ := json.Marshal(input)
	callID := fmt.Sprint("call_", len(body))

	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event object) {
		event["type"] = kind
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
	}
	usage := object{"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}
	if endpoint == "v1/responses" {
		send("response.created", object{"response": object{"id": "resp"}})
		item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": reply}}}
		if tool != "" {
			item = object{"type": "function_call", "name": tool, "call_id": callID, "arguments": string(arguments)}
		}
		send("response.output_item.done", object{"item": item})
		send("response.completed", object{"response": object{"id": "resp", "usage": usage}})
		return
	}
	if len(request.Tools) == 0 { // a request for a title or a summary
		reply = "Mock title"
	}
	send("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", len(body)), "type": "message", "role": "assistant", "model": request.Model, "content": []object{}, "usage": usage,
	}})
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply}, "end_turn"
	if tool != "" {
		block = object{"type": "tool_use", "id": callID, "name": tool, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": string(arguments)}, "tool_use"
	}
	send("content_block_start", object{"index": 0, "content_block": block})
	send("content_block_delta", object{"index": 0, "delta": delta})
	send("content_block_stop", object{"index": 0})
	send("message_delta", object{"delta": object{"stop_reason": reason}, "usage": usage})
	send("message_stop", object{})
}
