package codex

import (
	"github.com/tidwall/gjson"

	"ompkit/internal/agent"
	"ompkit/internal/sys/jsonl"
)

// Kept returns the model of a thread's last turn, and its sandbox and approvals unless those were off.
func (Agent) Kept(path string) (kept agent.Kept) {
	const recordType = "turn_context"
	isOfTurn := func(record []byte) bool { return gjson.GetBytes(record, "type").Str == recordType }
	turn := gjson.GetBytes(jsonl.LastWith(path, recordType, isOfTurn), "payload")
	kept.Choice = agent.Choice{Model: turn.Get("model").Str, Thinking: turn.Get("effort").Str}
	if sandbox := turn.Get("sandbox_policy.type").Str; sandbox == "read-only" || sandbox == "workspace-write" {
		kept.Restrictions = append(kept.Restrictions, "--sandbox", sandbox)
	}
	if approvals := turn.Get("approval_policy").Str; approvals == "on-request" {
		kept.Restrictions = append(kept.Restrictions, "--ask-for-approval", approvals)
	}
	return kept
}
