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
	url string
	// log has a line for each turn: what was heard, the model, how hard it is to think, and the key.
	log lockedBuffer
	// reported is how many bytes of the log "requests" has shown.
	reported int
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
	"shell": {
		"bash":         {"command": "echo ran-$((6 * 7))"},
		"exec_command": {"cmd": "echo ran-$((6 * 7))", "login": false},
	},
	"gate": {
		"bash":         {"command": gate},
		"exec_command": {"cmd": gate, "login": false, "yield_time_ms": 30000},
	},
	"read": {"read": {"path": "notes.txt"}},
	"task": {
		"task": {"context": "A test.", "tasks": []object{{"name": "Helper", "agent": "task", "task": "say-helper"}}},
	},
}

// modelRequest is what the mock reads of a request to either API.
type modelRequest struct {
	Model           string
	Tools           []struct{ Name string }
	Messages, Input json.RawMessage
}

func (r modelRequest) conversation() string { return string(r.Messages) + string(r.Input) }

// heard returns the words of the say- prompts, each once, joined by "+".
func (r modelRequest) heard() string {
	var words []string
	for _, match := range prompt.FindAllStringSubmatch(r.conversation(), -1) {
		if !slices.Contains(words, match[1]) {
			words = append(words, match[1])
		}
	}
	return strings.Join(words, "+")
}

// pendingCall returns the tool that the last use- prompt asks for, or "" if every such prompt has its result.
func (r modelRequest) pendingCall() (tool string, input object) {
	asked := toolPrompt.FindAllStringSubmatch(r.conversation(), -1)
	if len(asked) <= len(toolResult.FindAllString(r.conversation(), -1)) {
		return "", nil
	}
	inputs := tools[asked[len(asked)-1][1]]
	for _, offered := range r.Tools {
		if known, ok := inputs[strings.ToLower(strings.TrimPrefix(offered.Name, "_"))]; ok {
			tool = offered.Name
			input = known
		}
	}
	return tool, input
}

// answer is the mock's side of a turn: a call if it names a tool, and otherwise the text.
type answer struct {
	text      string
	tool      string
	arguments string
	// serial tells the IDs in this answer from those earlier in the conversation.
	serial int
}

func (a answer) callID() string { return fmt.Sprint("call_", a.serial) }

var tokenUsage = object{"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}

func (m *mockModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	label, endpoint, _ := strings.Cut(r.URL.Path[1:], "/")
	if strings.HasPrefix(endpoint, "v1/snapshot") { // OMP takes the mock for an auth broker.
		fmt.Fprintf(&m.log, "broker %s %s\n", label, r.Header.Get("Authorization"))
	}
	var request modelRequest
	err := json.Unmarshal(body, &request)
	if err != nil || endpoint != "v1/messages" && endpoint != "v1/responses" {
		http.NotFound(w, r)
		return
	}

	// A request that offers no tools is for a title or a summary.
	isTurn := len(request.Tools) > 0
	if isTurn {
		efforts := gjson.GetManyBytes(body, "output_config.effort", "reasoning.effort", "thinking.budget_tokens")
		effort := cmp.Or(efforts[0].String(), efforts[1].String(), efforts[2].String(), "-")
		key := cmp.Or(r.Header.Get("X-Api-Key"), r.Header.Get("Authorization"))
		fmt.Fprintf(&m.log, "%s %s %s %s\n", request.heard(), request.Model, effort, key)
	}

	tool, input := request.pendingCall()
	arguments, _ := json.Marshal(input)
	reply := answer{
		text:      fmt.Sprintf("heard %s via %s.", request.heard(), label),
		tool:      tool,
		arguments: string(arguments),
		serial:    len(body),
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if endpoint == "v1/responses" {
		streamOpenAI(w, reply)
		return
	}
	if !isTurn {
		reply.text = "Mock title"
	}
	streamAnthropic(w, request.Model, reply)
}

func streamOpenAI(w io.Writer, reply answer) {
	content := []object{{"type": "output_text", "text": reply.text}}
	item := object{"type": "message", "role": "assistant", "content": content}
	if reply.tool != "" {
		item = object{
			"type": "function_call", "name": reply.tool, "call_id": reply.callID(), "arguments": reply.arguments,
		}
	}
	sendEvent(w, "response.created", object{"response": object{"id": "resp"}})
	sendEvent(w, "response.output_item.done", object{"item": item})
	sendEvent(w, "response.completed", object{"response": object{"id": "resp", "usage": tokenUsage}})
}

func streamAnthropic(w io.Writer, model string, reply answer) {
	block := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": reply.text}
	reason := "end_turn"
	if reply.tool != "" {
		block = object{"type": "tool_use", "id": reply.callID(), "name": reply.tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": reply.arguments}
		reason = "tool_use"
	}
	sendEvent(w, "message_start", object{"message": object{
		"id": fmt.Sprint("msg_", reply.serial), "type": "message", "role": "assistant", "model": model,
		"content": []object{}, "usage": tokenUsage,
	}})
	sendEvent(w, "content_block_start", object{"index": 0, "content_block": block})
	sendEvent(w, "content_block_delta", object{"index": 0, "delta": delta})
	sendEvent(w, "content_block_stop", object{"index": 0})
	sendEvent(w, "message_delta", object{"delta": object{"stop_reason": reason}, "usage": tokenUsage})
	sendEvent(w, "message_stop", object{})
}

func sendEvent(w io.Writer, kind string, event object) {
	event["type"] = kind
	data, _ := json.Marshal(event)
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
}
