//go:build realagents

package testscript

import (
	"encoding/json"
	"net/http"
)

var geminiSettings = map[string]string{
	".env": "GOOGLE_GEMINI_BASE_URL={url}\nGEMINI_API_KEY=made-up",
	"settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}},
  "model": {"name": "gemini-2.5-flash"}, "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}}`,
}

var geminiTools = toolset{
	sign: "google_web_search",
	shell: func(command string) call {
		return call{tool: "run_shell_command", input: `{"command": ` + quote(command) + `}`}
	},
	calls: map[string][]call{
		"read": {{tool: "read_file", input: `{"file_path": "notes.txt"}`}},
		"edit": {
			geminiReplace("list.txt", "pears", "ripe pears\nquinces"),
			geminiReplace("list.txt", "walnuts", "hazelnuts"),
		},
		"misedit":   {geminiReplace("notes.txt", "absent", "wrong")},
		"create":    {geminiReplace("made.txt", "", "made\n")},
		"write":     {{tool: "write_file", input: `{"file_path": "new.txt", "content": "first\n\nlast\n"}`}},
		"overwrite": {{tool: "write_file", input: `{"file_path": "old.txt", "content": "kept\n\tnew\n"}`}},
		"todo":      {{tool: "write_todos", input: `{"todos": [{"description": "Mix", "status": "completed"}]}`}},
		"helper":    {{tool: "invoke_agent", input: `{"agent_name": "generalist", "prompt": "say-helper do-finish"}`}},
		"finish":    {{tool: "complete_task", input: `{"result": {"response": "done"}}`}},
		"ask":       {{tool: "ask_user", input: `{"questions": [{"type": "choice", ` + question + `}]}`}},
	},
}

func geminiReplace(path, before, after string) call {
	input, _ := json.Marshal(object{"file_path": path, "instruction": "Edit.", "old_string": before, "new_string": after})
	return call{tool: "replace", input: string(input)}
}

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
	sendData(w, object{"candidates": []object{{"index": 0, "content": content}}})
	reply.midway()
	content["parts"] = []object{{"text": ""}}
	sendData(w, response)
}
