package codex

import (
	"github.com/tidwall/gjson"

	"ompkit/internal/agent"
	"ompkit/internal/session"
	"ompkit/internal/sys/jsonl"
)

// Kept returns a thread's latest model, and its sandbox and approvals unless those were off.
// A turn records them, and so does a resume or a change of the settings that no turn has followed.
func (Agent) Kept(s *session.Session) agent.Kept {
	hasSettings := func(record []byte) bool {
		kinds := gjson.GetManyBytes(record, "type", "payload.type")
		return kinds[0].Str == "turn_context" || kinds[1].Str == "thread_settings_applied"
	}
	payload := gjson.GetBytes(jsonl.LastWith(s.Path, "", hasSettings), "payload")
	if settings := payload.Get("thread_settings"); settings.Exists() {
		effort := settings.Get("collaboration_mode.settings.reasoning_effort").Str
		return keptOf(settings, effort, sandboxOf(settings.Get("permission_profile")))
	}
	return keptOf(payload, payload.Get("effort").Str, payload.Get("sandbox_policy.type").Str)
}

func keptOf(settings gjson.Result, effort, sandbox string) (kept agent.Kept) {
	kept.Choice = agent.Choice{Model: settings.Get("model").Str, Thinking: effort}
	if sandbox == "read-only" || sandbox == "workspace-write" {
		kept.Restrictions = append(kept.Restrictions, "--sandbox", sandbox)
	}
	if approvals := settings.Get("approval_policy").Str; approvals == "on-request" {
		kept.Restrictions = append(kept.Restrictions, "--ask-for-approval", approvals)
	}
	return kept
}

// sandboxOf returns the value of --sandbox that stands for a profile of permissions, or "" if that restricts no file.
func sandboxOf(profile gjson.Result) string {
	switch {
	case profile.Get("file_system.type").Str != "restricted":
		return ""
	case profile.Get(`file_system.entries.#(access=="write")`).Exists():
		return "workspace-write"
	}
	return "read-only"
}
