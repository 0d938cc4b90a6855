package claude

import (
	"github.com/tidwall/gjson"

	"ompkit/internal/agent"
	"ompkit/internal/session"
	"ompkit/internal/sys/jsonl"
)

// strictModes are the permission modes that ask more than a new session's, each with the name that the flag takes.
var strictModes = map[string]string{"plan": "plan", "default": "manual", "dontAsk": "dontAsk"}

// Kept returns the permission mode that the session's file last records, if that is a strict one.
func (Agent) Kept(s *session.Session) (kept agent.Kept) {
	const key = "permissionMode"
	hasMode := func(record []byte) bool { return gjson.GetBytes(record, key).Str != "" }
	if mode := strictModes[gjson.GetBytes(jsonl.LastWith(s.Path, key, hasMode), key).Str]; mode != "" {
		kept.Restrictions = []string{"--permission-mode", mode}
	}
	return kept
}
