//go:build realagents

package testscript

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// mockModel speaks just enough of the Anthropic Messages and OpenAI Responses
// APIs. Its reply shows which conversation the agent sent and whose settings it
// used: "heard one+two via work", for the prompts say-one and say-two and the
// base URL /work.
type mockModel struct{}

type object = map[string]any

var prompt = regexp.MustCompile(`say-([a-z]+)`)

func (mockModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct {
		Model           string
		Tools           []json.RawMessage
		Messages, Input json.RawMessage
	}
	label, endpoint, _ := strings.Cut(r.URL.Path[1:], "/")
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

	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event object) {
		event["type"] = kind
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
	}
	usage := object{"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}
	if endpoint == "v1/responses" {
		send("response.created", object{"response": object{"id": "resp"}})
		send("response.output_item.done", object{"item": object{
			"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": reply}},
		}})
		send("response.completed", object{"response": object{"id": "resp", "usage": usage}})
		return
	}
	if len(request.Tools) == 0 { // a request for a title or a summary
		reply = "Mock title"
	}
	send("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", len(body)), "type": "message", "role": "assistant", "model": request.Model, "content": []object{}, "usage": usage,
	}})
	send("content_block_start", object{"index": 0, "content_block": object{"type": "text", "text": ""}})
	send("content_block_delta", object{"index": 0, "delta": object{"type": "text_delta", "text": reply}})
	send("content_block_stop", object{"index": 0})
	send("message_delta", object{"delta": object{"stop_reason": "end_turn"}, "usage": usage})
	send("message_stop", object{})
}
