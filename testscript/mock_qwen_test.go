//go:build realagents

package testscript

var qwenSettings = map[string]string{
	".env": "OPENAI_BASE_URL={url}/v1\nOPENAI_API_KEY=made-up\nOPENAI_MODEL=alpha",
	"settings.json": `{"security": {"auth": {"selectedType": "openai"}}, "general": {"enableAutoUpdate": false},
  "privacy": {"usageStatisticsEnabled": false}, "memory": {"enableManagedAutoMemory": false},
  "ui": {"enableFollowupSuggestions": false}, "tools": {"approvalMode": "default"}}`,
}

var qwenTools = toolset{
	sign: "tool_call",
	shell: func(command string) call {
		return call{tool: "run_shell_command", input: `{"command": ` + quote(command) + `}`}
	},
	calls: map[string][]call{
		"read": {{tool: "read_file", input: `{"file_path": "{app}/notes.txt"}`}},
		"edit": {
			{tool: "read_file", input: `{"file_path": "{app}/list.txt"}`},
			{tool: "edit", input: `{"file_path": "{app}/list.txt",
				"old_string": "pears", "new_string": "ripe pears\nquinces"}`},
			{tool: "edit", input: `{"file_path": "{app}/list.txt",
				"old_string": "walnuts", "new_string": "hazelnuts"}`},
		},
		"misedit": {{tool: "edit", input: `{"file_path": "{app}/notes.txt",
			"old_string": "absent", "new_string": "wrong"}`}},
		"write": {{tool: "write_file", input: `{"file_path": "{app}/new.txt", "content": "first\n\nlast\n"}`}},
		"helper": {{tool: "agent", input: `{"description": "Help out", "prompt": "{task}",
			"subagent_type": "general-purpose", "run_in_background": false}`}},
		"ask": {{tool: "ask_user_question", input: `{"questions": [{` + question + `}]}`}},
	},
}
