//go:build realagents

package testscript

// opencodeSettings lie apart from its home, which is in the directory for data.
var opencodeSettings = map[string]string{
	"../../../.config/opencode/opencode.json": `{"model": "mock/alpha", "enabled_providers": ["mock"],
  "autoupdate": false, "provider": {"mock": {"npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": "{url}/v1", "apiKey": "made-up"},
    "models": {"alpha": {"limit": {"context": 200000, "output": 8000}},
      "beta": {"limit": {"context": 200000, "output": 8000}}}}}}`,
}

var opencodeTools = toolset{
	sign: "webfetch",
	shell: func(command string) call {
		return call{tool: "bash", input: `{"description": "Run it", "command": ` + quote(command) + `}`}
	},
	calls: map[string][]call{
		"edit": {
			{tool: "read", input: `{"filePath": "{app}/list.txt"}`},
			{tool: "edit", input: `{"filePath": "{app}/list.txt", "oldString": "pears", "newString": "quinces"}`},
		},
		"write": {{tool: "write", input: `{"filePath": "{app}/new.txt", "content": "first\n\nlast\n"}`}},
		"helper": {{tool: "task", input: `{"description": "Help", "subagent_type": "general",
			"prompt": "say-helper"}`}},
		"ask": {{tool: "question", input: `{"questions": [{` + question + `}]}`}},
	},
}
