//go:build realagents

package testscript

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ompkit/internal/testkit"
	"ompkit/internal/ui/handoff"
)

// call is one call of a tool. Its input is JSON, or free text for those of Codex's tools that take it.
type call struct{ namespace, tool, input string }

// shellCommands has what the mock tells an agent's shell to run, by the word that asks for each.
var shellCommands = map[string]string{
	"shell": "echo ran-$((6 * 7))",
	"fail":  "echo broke-$((6 * 7)); exit 3",
	"touch": "touch touched",
	// A gate holds a turn until the script lets it go on.
	"gate":  "touch waiting; until test -e open; do sleep 0.1; done",
	"latch": "touch latched; until test -e unlatched; do sleep 0.1; done",
	"hold":  secretGate,
}

// secretGate is a gate whose text must reach no listing. It shuts behind itself, so that a script can use it again.
const secretGate = "touch waiting; until test -e open; do sleep 0.1; done; rm waiting open; echo " + testkit.Canary

// question has what each agent's tool for asking the user needs. Codex and OMP also need an ID.
const question = `"header": "Colour", "question": "Which ` + testkit.Canary + `?", "options": [
	{"label": "Red", "description": "Warm."}, {"label": "Blue", "description": "Cold."}]`

// helperTask is what a sub-agent is told. Its words start with do-, since the parent's conversation has them too.
const helperTask = "say-helper do-shell do-latch do-write do-finish"

// These patches do in Codex what the other agents do for the words edit, misedit (which must fail) and write.
const (
	codexEdit = "*** Begin Patch\n*** Update File: list.txt\n" +
		"@@\n-pears\n+ripe pears\n+quinces\n@@\n-walnuts\n+hazelnuts\n*** End Patch\n"
	codexMisedit = "*** Begin Patch\n*** Update File: notes.txt\n@@\n-absent\n+wrong\n*** End Patch\n"
	codexWrite   = "*** Begin Patch\n*** Add File: new.txt\n+first\n+\n+last\n*** End Patch\n"
)

const codexQuestion = `{"questions": [{"id": "colour", ` + question + `}]}`

// codexEscalation is a gate that Codex runs only once the user lets it leave the sandbox.
var codexEscalation = `{"cmd": ` + quote(secretGate) + `, "login": false, "yield_time_ms": 30000,
	"sandbox_permissions": "require_escalated", "justification": "May I?"}`

// toolset is how the mock calls one agent's tools.
type toolset struct {
	// sign is a tool that no agent further down the list offers.
	sign string
	// shell returns the call that runs a command.
	shell func(command string) call
	// calls has the calls that each other word asks for. In their inputs, {app} stands for the directory,
	// {task} for helperTask, {tag} for OMP's hash of list.txt, and {agent} for the ID of Codex's sub-agent.
	calls map[string][]call
}

var toolsets = []toolset{
	geminiTools,
	qwenTools,
	copilotTools,
	opencodeTools,
	{ // Claude
		sign:  "Bash",
		shell: func(command string) call { return call{tool: "Bash", input: `{"command": ` + quote(command) + `}`} },
		calls: map[string][]call{
			"read": {{tool: "Read", input: `{"file_path": "{app}/notes.txt"}`}},
			"edit": {
				{tool: "Read", input: `{"file_path": "{app}/list.txt"}`},
				{tool: "Edit", input: `{"file_path": "{app}/list.txt",
					"old_string": "pears", "new_string": "ripe pears\nquinces"}`},
				{tool: "Edit", input: `{"file_path": "{app}/list.txt",
					"old_string": "walnuts", "new_string": "hazelnuts"}`},
			},
			"misedit": {{tool: "Edit", input: `{"file_path": "{app}/notes.txt",
				"old_string": "absent", "new_string": "wrong"}`}},
			"write":  {{tool: "Write", input: `{"file_path": "{app}/new.txt", "content": "first\n\nlast\n"}`}},
			"helper": {{tool: "Agent", input: `{"description": "Help out", "prompt": "{task}"}`}},
			"ask":    {{tool: "AskUserQuestion", input: `{"questions": [{"multiSelect": false, ` + question + `}]}`}},
			"plan":   {{tool: "ExitPlanMode", input: `{}`}},
		},
	},
	{ // OMP
		sign:  "_bash",
		shell: func(command string) call { return call{tool: "_bash", input: `{"command": ` + quote(command) + `}`} },
		calls: map[string][]call{
			"read": {{tool: "_read", input: `{"path": "notes.txt"}`}},
			"edit": {
				{tool: "_read", input: `{"path": "list.txt"}`},
				{tool: "_edit", input: `{"input":
					"[list.txt#{tag}]\nPUT 2.=2:\n+ripe pears\n+quinces\nPUT 14.=14:\n+hazelnuts\n"}`},
			},
			"misedit": {{tool: "_edit", input: `{"input": "[notes.txt#0000]\nPUT 9.=9:\n+wrong\n"}`}},
			"write":   {{tool: "_write", input: `{"path": "new.txt", "content": "first\n\nlast\n"}`}},
			"task": {{tool: "_task", input: `{"context": "A test.",
				"tasks": [{"name": "Helper", "agent": "task", "task": "say-helper"}]}`}},
			"helper": {
				{tool: "_task", input: `{"context": "A test.",
					"tasks": [{"name": "Helper", "agent": "task", "task": "{task}"}]}`},
				{tool: "_hub", input: `{"op": "wait"}`},
			},
			"ask": {{tool: "_ask", input: `{"questions": [{"id": "colour", ` + question + `}]}`}},
			"plan": {
				{tool: "_write", input: `{"path": "local://paint-plan.md", "content": "# ` + testkit.Canary + `\n"}`},
				{tool: "_write", input: `{"path": "xd://propose", "content": "paint"}`},
			},
			"finish": {{tool: "_yield", input: `{"data": "done", "result": {"data": "done"}}`}},
		},
	},
	{ // pi
		sign:  "bash",
		shell: func(command string) call { return call{tool: "bash", input: `{"command": ` + quote(command) + `}`} },
		calls: map[string][]call{
			"read": {{tool: "read", input: `{"path": "notes.txt"}`}},
			"edit": {{tool: "edit", input: `{"path": "list.txt", "edits": [
				{"oldText": "pears", "newText": "ripe pears\nquinces"},
				{"oldText": "walnuts", "newText": "hazelnuts"}]}`}},
			"misedit": {{tool: "edit", input: `{"path": "notes.txt",
				"edits": [{"oldText": "absent", "newText": "wrong"}]}`}},
			"write": {{tool: "write", input: `{"path": "new.txt", "content": "first\n\nlast\n"}`}},
		},
	},
	{ // Codex
		sign:  "exec_command",
		shell: func(command string) call { return call{tool: "exec_command", input: codexCommand(command)} },
		calls: map[string][]call{
			"read":     {{tool: "exec_command", input: codexCommand("cat notes.txt")}},
			"edit":     {{tool: "apply_patch", input: codexEdit}},
			"misedit":  {{tool: "apply_patch", input: codexMisedit}},
			"write":    {{tool: "apply_patch", input: codexWrite}},
			"escalate": {{tool: "exec_command", input: codexEscalation}},
			"ask":      {{tool: "request_user_input", input: codexQuestion}},
			"helper": {
				{namespace: "multi_agent_v1", tool: "spawn_agent", input: `{"message": "{task}"}`},
				{namespace: "multi_agent_v1", tool: "wait_agent",
					input: `{"targets": ["{agent}"], "timeout_ms": 600000}`},
			},
		},
	},
	{ // Codex in code mode
		sign:  "exec",
		shell: func(command string) call { return inCode("exec_command", codexCommand(command)) },
		calls: map[string][]call{
			"read":     {inCode("exec_command", codexCommand("cat notes.txt"))},
			"edit":     {inCode("apply_patch", quote(codexEdit))},
			"misedit":  {inCode("apply_patch", quote(codexMisedit))},
			"write":    {inCode("apply_patch", quote(codexWrite))},
			"escalate": {inCode("exec_command", codexEscalation)},
			"ask":      {{namespace: "functions", tool: "request_user_input", input: codexQuestion}},
			"helper": {
				// This kind of sub-agent inherits the parent's history.
				{namespace: "collaboration", tool: "spawn_agent",
					input: `{"task_name": "helper", "message": "{task}"}`},
				{namespace: "collaboration", tool: "wait_agent", input: `{"timeout_ms": 600000}`},
			},
		},
	},
}

func codexCommand(command string) string {
	return `{"cmd": ` + quote(command) + `, "login": false, "yield_time_ms": 30000}`
}

// inCode returns the JavaScript with which a model calls a tool in Codex's code mode.
func inCode(tool, argument string) call {
	return call{namespace: "functions", tool: "exec", input: "text(await tools." + tool + "(" + argument + "));"}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

var (
	// Claude repeats a prompt, joined by dashes, in the name of a plan's file. That asks for nothing.
	useWord  = regexp.MustCompile(`[^-]use-([a-z]+)`)
	doWord   = regexp.MustCompile(`do-([a-z]+)`)
	madeCall = regexp.MustCompile(
		`"type":"(tool_use|function_call|custom_tool_call)"|"role":"tool"|"functionCall":`)
	ompTag       = regexp.MustCompile(`list\.txt#([[:xdigit:]]{4})`)
	codexAgent   = regexp.MustCompile(`agent_id\\":\\"([-[:xdigit:]]+)`)
	codexHandoff = regexp.MustCompile(`(/\S+/handoffs/\w+\.md) \(read it`)
)

// pendingCall returns the first call that the conversation asks for and does not have yet. It names no tool if there
// is none.
func (r modelRequest) pendingCall(app string) call {
	conversation := r.conversation()
	offered := r.toolNames()
	known := slices.IndexFunc(toolsets, func(t toolset) bool { return slices.Contains(offered, t.sign) })
	if known < 0 {
		return call{}
	}
	asked := toolsets[known].callsFor(useWord, conversation)
	if len(asked) == 0 {
		asked = toolsets[known].callsFor(doWord, conversation)
	}
	// The other agents attach the file of a handoff to the prompt themselves.
	if file := lastMatch(codexHandoff, conversation); file != "" {
		asked = toolsets[known].readInParts(file)
	}
	made := len(madeCall.FindAllString(conversation, -1))
	if made >= len(asked) {
		return call{}
	}
	next := asked[made]
	values := strings.NewReplacer("{app}", app, "{task}", helperTask,
		"{tag}", lastMatch(ompTag, conversation), "{agent}", lastMatch(codexAgent, conversation))
	next.input = values.Replace(next.input)
	return next
}

// callsFor returns, in order, the calls that the words in a conversation ask for.
func (t toolset) callsFor(word *regexp.Regexp, conversation string) []call {
	var calls []call
	for _, match := range word.FindAllStringSubmatch(conversation, -1) {
		command, isCommand := shellCommands[match[1]]
		switch {
		case isCommand:
			calls = append(calls, t.shell(command))
		case match[1] == "detach": // This starts the helper and does not wait for it.
			calls = append(calls, t.calls["helper"][0])
		default:
			calls = append(calls, t.calls[match[1]]...)
		}
	}
	return calls
}

// readInParts returns the calls that read the longest handoff as its prompt says, in parts that Codex does not cut.
func (t toolset) readInParts(file string) []call {
	const part = 8 << 10
	var calls []call
	for i := range handoff.MaxSize / part {
		calls = append(calls, t.shell(fmt.Sprintf("dd if=%s bs=%d skip=%d count=1", file, part, i)))
	}
	return calls
}

// lastMatch returns what the pattern's group matches last in the text, or "".
func lastMatch(pattern *regexp.Regexp, text string) string {
	matches := pattern.FindAllStringSubmatch(text, -1)
	if len(matches) == 0 {
		return ""
	}
	return matches[len(matches)-1][1]
}
