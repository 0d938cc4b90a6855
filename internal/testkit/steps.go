package testkit

import (
	"fmt"
	"strings"
	"time"
)

const (
	ompMessage  = `"type":"message","message":{"role":`
	ompReply    = ompMessage + `"assistant",`
	codexEvent  = `"type":"event_msg","payload":{"type":`
	codexItem   = `"type":"response_item","payload":{"type":`
	claudeReply = `"type":"assistant",`
)

// steps has the records of a turn, by agent. {id} and {tool} are those of a call, and {text} is conversation.
var steps = map[string]map[string]string{
	"claude": {
		"prompt": `"type":"user","message":{"content":"{text}"}`,
		"call":   claudeReply + `"message":{"content":[{"id":"{id}","name":"{tool}","input":"{text}"}]}`,
		"result": `"type":"user","message":{"content":[{"tool_use_id":"{id}","content":"{text}"}]}`,
		"end":    claudeReply + `"message":{"content":[{"type":"text","text":"{text}"}]}`,
		"error":  claudeReply + `"isApiErrorMessage":true,"error":"unknown","message":{"content":"{text}"}`,
		"limit":  claudeReply + `"isApiErrorMessage":true,"error":"rate_limit","message":{"content":"{text}"}`,
	},
	"codex": {
		"prompt": codexEvent + `"task_started"}`,
		"call":   codexItem + `"function_call","name":"{tool}","arguments":"{text}","call_id":"{id}"}`,
		"result": codexItem + `"function_call_output","call_id":"{id}","output":"{text}"}`,
		"plan":   codexEvent + `"item_completed","item":{"type":"Plan","text":"{text}"}}`,
		"end":    codexEvent + `"task_complete","last_agent_message":"{text}","error":null}`,
		"abort":  codexEvent + `"turn_aborted"}`,
		"error":  codexEvent + `"task_complete","error":{"message":"{text}","codex_error_info":"other"}}`,
		"limit":  codexEvent + `"task_complete","error":{"codex_error_info":"usage_limit_exceeded"}}`,
	},
	"omp": {
		"prompt": ompMessage + `"user","content":"{text}"}`,
		"call":   ompReply + `"content":[{"type":"toolCall","id":"{id}","name":"{tool}","arguments":"{text}"}]}`,
		"result": ompMessage + `"toolResult","toolCallId":"{id}","toolName":"{tool}","content":"{text}"}`,
		"plan":   ompReply + `"stopReason":"aborted","errorMessage":"__omp.silent_abort__"}`,
		"end":    ompReply + `"stopReason":"stop","content":[{"type":"text","text":"{text}"}]}`,
		"abort":  ompReply + `"stopReason":"aborted"}`,
		"error":  ompReply + `"stopReason":"error","errorStatus":400,"errorMessage":"400 {text}"}`,
		"limit":  ompReply + `"stopReason":"error","errorStatus":429,"errorMessage":"429 {text}"}`,
	},
}

// Steps returns records of the present time, for steps such as "prompt", "call:ID:TOOL", "result:ID" and "end".
func Steps(agent string, names ...string) (records []byte, _ error) {
	if agent == "pi" {
		agent = "omp"
	}
	for _, name := range names {
		parts := append(strings.Split(name, ":"), "", "")
		record, isKnown := steps[agent][parts[0]]
		if !isKnown {
			return nil, fmt.Errorf("%s has no step %s", agent, parts[0])
		}
		record = strings.NewReplacer("{id}", parts[1], "{tool}", parts[2], "{text}", Canary).Replace(record)
		records = fmt.Appendf(records, `{"timestamp":%q,%s}`+"\n", time.Now().UTC().Format(time.RFC3339Nano), record)
	}
	return records, nil
}
