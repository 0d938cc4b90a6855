// Package stats adds up what a session did and what it used, from its own records alone.
package stats

import (
	"context"
	"slices"

	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
)

// Stats are the figures of one session. A nil one is not in its records. Scripts depend on exactly these keys.
type Stats struct {
	Agent   string `json:"provider"`
	Session string `json:"session"`
	// Models are in the order of their first use.
	Models    []string `json:"models"`
	Prompts   int      `json:"prompts"`
	ToolCalls int      `json:"tool_calls"`
	// Files is how many different files were changed.
	Files int `json:"files"`

	InputTokens      *float64 `json:"input_tokens"`
	CacheReadTokens  *float64 `json:"cache_read_tokens"`
	CacheWriteTokens *float64 `json:"cache_write_tokens"`
	OutputTokens     *float64 `json:"output_tokens"`
	ContextTokens    *float64 `json:"context_tokens"`
	ContextWindow    *float64 `json:"context_window"`
	Cost             *float64 `json:"cost"`

	// Machine is "" for this one.
	Machine string `json:"machine,omitzero"`
}

// Count returns the figures of a session, with those of some sub-agents added in. The context is the session's own.
func Count(
	ctx context.Context, reader conversation.Reader, s *session.Session, subagents []*session.Session, skipDamaged bool,
) (Stats, error) {
	t := tally{
		reader:  reader,
		options: conversation.Options{Counting: true, SkipDamaged: skipDamaged},
		stats:   Stats{Agent: s.Agent, Session: s.ID},
		files:   map[string]bool{},
		ledger:  ledger{byID: map[string]int{}},
	}
	if err := t.addUndone(ctx, s); err != nil {
		return Stats{}, err
	}
	for _, member := range slices.Concat([]*session.Session{s}, subagents) {
		// A sub-agent that is older than the session was copied into it by a fork.
		isInherited := member.Created.Before(s.Created)
		take := func(e *event.Event) {
			if e.Usage == nil || !isInherited {
				t.add(e, member == s)
			}
		}
		if err := t.read(ctx, member, take); err != nil {
			return Stats{}, err
		}
	}
	t.stats.Files = len(t.files)
	t.ledger.sumInto(&t.stats)
	return t.stats, nil
}

// tally is the figures so far.
type tally struct {
	reader  conversation.Reader
	options conversation.Options
	stats   Stats
	files   map[string]bool
	ledger  ledger
	// last is the event before the one that is being added.
	last event.Event
}

func (t *tally) read(ctx context.Context, s *session.Session, take func(*event.Event)) error {
	for batch, err := range conversation.Events(ctx, t.reader, s, t.options) {
		if err != nil {
			return err
		}
		for i := range batch.Events {
			take(&batch.Events[i])
		}
	}
	return nil
}

// addUndone adds the requests in a session's earlier files. A rewind takes them out of the history, but they were made.
func (t *tally) addUndone(ctx context.Context, s *session.Session) error {
	for _, alias := range s.Aliases {
		earlier := *s
		earlier.Path = alias
		earlier.Entry = alias
		err := t.read(ctx, &earlier, func(e *event.Event) {
			// Only a request with an ID can be told from those that the history has too.
			if e.Usage != nil && e.Usage.Request != "" {
				t.ledger.addRequest(e.Usage)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// add takes in an event of the session itself, if isOwn, or else of a sub-agent.
func (t *tally) add(e *event.Event, isOwn bool) {
	if e.Usage != nil {
		t.ledger.addRequest(e.Usage)
		if isOwn {
			t.ledger.addState(e.Usage)
		}
		return
	}
	// A call that starts several sub-agents has an event for each.
	sameCall := t.last.Type == event.Call && e.CallID != "" && e.CallID == t.last.CallID
	if e.Kind == event.User && !e.ContinuesPrompt(&t.last) {
		t.stats.Prompts++
	}
	if e.Type == event.Call && !sameCall {
		t.stats.ToolCalls++
	}
	for _, change := range e.Changes {
		t.files[change.Path] = true
	}
	t.last = *e
}
