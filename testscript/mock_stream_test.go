//go:build realagents

package testscript

import (
	"encoding/json"
	"fmt"
	"io"
)

func (a answer) id(prefix string) string { return fmt.Sprint(prefix, "_", a.serial) }

func streamOpenAI(w io.Writer, reply answer) {
	// This API counts the cache as part of the input.
	input := reply.tokens.input + reply.tokens.cacheRead + reply.tokens.cacheWrite
	used := object{
		"input_tokens": input,
		"input_tokens_details": object{
			"cached_tokens": reply.tokens.cacheRead, "cache_write_tokens": reply.tokens.cacheWrite,
		},
		"output_tokens":         reply.tokens.output,
		"output_tokens_details": object{"reasoning_tokens": reply.tokens.output / 3},
		"total_tokens":          input + reply.tokens.output,
	}
	sendEvent(w, "response.created", object{"response": object{"id": reply.id("resp")}})
	sendEvent(w, "response.output_item.done", object{"item": openAIItem(reply)})
	reply.midway()
	sendEvent(w, "response.completed", object{"response": object{"id": reply.id("resp"), "usage": used}})
}

func openAIItem(reply answer) object {
	if reply.call.tool == "" {
		content := []object{{"type": "output_text", "text": reply.text}}
		return object{"type": "message", "role": "assistant", "content": content}
	}
	item := object{"name": reply.call.tool, "call_id": reply.id("call")}
	if reply.call.namespace != "" {
		item["namespace"] = reply.call.namespace
	}
	if json.Valid([]byte(reply.call.input)) {
		item["type"] = "function_call"
		item["arguments"] = reply.call.input
	} else {
		item["type"] = "custom_tool_call"
		item["input"] = reply.call.input
	}
	return item
}

func streamAnthropic(w io.Writer, model string, reply answer) {
	block := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": reply.text}
	reason := "end_turn"
	if reply.call.tool != "" {
		block = object{"type": "tool_use", "id": reply.id("call"), "name": reply.call.tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": reply.call.input}
		reason = "tool_use"
	}
	// As with the real API, only the last event but one has the whole count of the output.
	usedAtStart := object{
		"input_tokens":                reply.tokens.input,
		"cache_read_input_tokens":     reply.tokens.cacheRead,
		"cache_creation_input_tokens": reply.tokens.cacheWrite,
		"output_tokens":               1,
	}
	usedAtEnd := object{"output_tokens": reply.tokens.output}
	sendEvent(w, "message_start", object{"message": object{
		"id": reply.id("msg"), "type": "message", "role": "assistant", "model": model,
		"content": []object{}, "usage": usedAtStart,
	}})
	sendEvent(w, "content_block_start", object{"index": 0, "content_block": block})
	sendEvent(w, "content_block_delta", object{"index": 0, "delta": delta})
	reply.midway()
	sendEvent(w, "content_block_stop", object{"index": 0})
	sendEvent(w, "message_delta", object{"delta": object{"stop_reason": reason}, "usage": usedAtEnd})
	sendEvent(w, "message_stop", object{})
}

func sendEvent(w io.Writer, kind string, event object) {
	event["type"] = kind
	data, _ := json.Marshal(event)
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
}
