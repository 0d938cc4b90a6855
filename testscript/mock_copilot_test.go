//go:build realagents

package testscript

import "ompkit/internal/testkit"

// Copilot takes a provider only from its environment, so each script sets COPILOT_PROVIDER_BASE_URL too.
var copilotSettings = map[string]string{
	// Under a program named code, Copilot takes the terminal for VS Code's, and offers to set that up.
	"config.json":   `{"trustedFolders": ["{home}/app"], "askedSetupTerminals": ["vscode"]}`,
	"settings.json": `{"banner": "never"}`,
}

var copilotTools = toolset{
	sign: "read_bash",
	shell: func(command string) call {
		return call{tool: "bash", input: `{"command": ` + quote(command) + `, "description": "Run it"}`}
	},
	calls: map[string][]call{
		"read": {{tool: "view", input: `{"path": "{app}/notes.txt"}`}},
		"edit": {
			{tool: "edit", input: `{"path": "{app}/list.txt", "old_str": "pears", "new_str": "ripe pears\nquinces"}`},
			{tool: "edit", input: `{"path": "{app}/list.txt", "old_str": "walnuts", "new_str": "hazelnuts"}`},
		},
		"misedit": {{tool: "edit", input: `{"path": "{app}/notes.txt", "old_str": "absent", "new_str": "wrong"}`}},
		"write":   {{tool: "create", input: `{"path": "{app}/new.txt", "file_text": "first\n\nlast\n"}`}},
		"helper": {{tool: "task", input: `{"name": "helper", "description": "Help out", "prompt": "{task}",
			"agent_type": "general-purpose", "mode": "sync"}`}},
		"background": {{tool: "task", input: `{"name": "helper", "description": "Help out",
			"prompt": "say-helper do-gate", "agent_type": "general-purpose", "mode": "background"}`}},
		"ask": {{tool: "ask_user", input: `{"message": "Which ` + testkit.Canary + `?", "requestedSchema":
			{"type": "object", "properties": {"colour": {"type": "string", "enum": ["Red", "Blue"]}}}}`}},
	},
}
