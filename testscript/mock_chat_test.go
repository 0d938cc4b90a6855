//go:build realagents

package testscript

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// answerChat speaks OpenAI's Chat Completions API.
func answerChat(w http.ResponseWriter, request modelRequest, reply answer) {
	message := object{"role": "assistant", "content": reply.text}
	reason := "stop"
	if reply.call.tool != "" {
		function := object{"name": reply.call.tool, "arguments": reply.call.input}
		message["content"] = ""
		message["tool_calls"] = []object{{"index": 0, "id": reply.id("call"), "type": "function", "function": function}}
		reason = "tool_calls"
	}
	// This API counts the cache as part of the input, and has no count of what is written to it.
	input := reply.tokens.input + reply.tokens.cacheRead + reply.tokens.cacheWrite
	used := object{
		"prompt_tokens": input, "prompt_tokens_details": object{"cached_tokens": reply.tokens.cacheRead},
		"completion_tokens": reply.tokens.output, "total_tokens": input + reply.tokens.output,
	}
	completion := func(kind string, choice, usage object) object {
		choice["index"] = 0
		return object{
			"id": reply.id("chatcmpl"), "object": kind, "created": 1, "model": request.Model,
			"choices": []object{choice}, "usage": usage,
		}
	}
	if !request.Stream {
		sendWhole(w, completion("chat.completion", object{"message": message, "finish_reason": reason}, used))
		return
	}
	sendData(w, completion("chat.completion.chunk", object{"delta": message}, nil))
	reply.midway()
	sendData(w, completion("chat.completion.chunk", object{"delta": object{}, "finish_reason": reason}, used))
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func sendWhole(w http.ResponseWriter, body object) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // The agent may have hung up.
}

func sendData(w io.Writer, chunk object) {
	data, _ := json.Marshal(chunk)
	fmt.Fprintf(w, "data: %s\n\n", data)
}
