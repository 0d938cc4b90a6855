//go:build realagents

package testscript

import (
	"encoding/json"
	"net/http"
)

var geminiSettings = map[string]string{}

var geminiTools = toolset{sign: "invoke_agent"}

// answerGemini speaks Google's API.
func answerGemini(w http.ResponseWriter, request modelRequest, reply answer) {
	part := object{"text": reply.text}
	if reply.call.tool != "" {
		part = object{"functionCall": object{"name": reply.call.tool, "args": json.RawMessage(reply.call.input)}}
	}
	input := reply.tokens.input + reply.tokens.cacheRead + reply.tokens.cacheWrite
	content := object{"role": "model", "parts": []object{part}}
	response := object{
		"responseId": reply.id("resp"),
		"candidates": []object{{"index": 0, "content": content, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": input, "cachedContentTokenCount": reply.tokens.cacheRead,
			"candidatesTokenCount": reply.tokens.output, "totalTokenCount": input + reply.tokens.output,
		},
	}
	if !request.Stream {
		sendWhole(w, response)
		return
	}
	sendData(w, response)
}
