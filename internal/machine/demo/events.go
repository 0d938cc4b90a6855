package demo

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
)

// Subagents returns none, since no sample has any.
func (*Demo) Subagents(*session.Session) []*session.Session { return nil }

// reader answers every sample's prompt with the same short conversation.
type reader struct{}

func (reader) ParseCursor(string) (conversation.Cursor, error) {
	return nil, errors.New("the samples have no cursors")
}

func (reader) Open(s *session.Session, options conversation.Options) (conversation.Stream, error) {
	all := slices.Clone(samples)
	for _, open := range openSamples {
		all = append(all, open.sample)
	}
	at := slices.IndexFunc(all, func(other sample) bool { return other.id == s.ID })
	events := sampleEvents(all[at].prompt)
	if options.Counting {
		events = append(events, sampleUsage(s.Agent))
	}
	const interval = 7 * time.Second
	for i := range events {
		stepsFromEnd := len(events) - 1 - i
		events[i].Agent = s.Agent
		events[i].Time = s.Updated.Add(-time.Duration(stepsFromEnd) * interval)
	}
	return stream(events), nil
}

// stream is a conversation that is all there.
type stream []event.Event

func (stream) Close() {}

func (s stream) Events(context.Context) iter.Seq2[conversation.Batch, error] {
	return func(yield func(conversation.Batch, error) bool) {
		yield(conversation.Batch{Events: s, CaughtUp: true}, nil)
	}
}

// sampleUsage returns what an agent would have recorded of its last request.
func sampleUsage(agent string) event.Event {
	usage := &event.Usage{Model: "claude-opus-4-5", ContextTokens: new(41_250.0)}
	if agent == "codex" {
		usage.Model = "gpt-5"
		usage.ContextWindow = new(258_400.0)
	}
	return event.Event{Kind: event.Counted, Usage: usage}
}

// sampleEvents returns the conversation, with neither agents nor times.
func sampleEvents(prompt string) []event.Event {
	const (
		failure   = "--- FAIL: TestCheckout (0.31s)\n    checkout_test.go:42: the order was charged twice\nFAIL"
		diagnosis = "One test already fails: a retry can charge an order a second time, because each attempt " +
			"makes a key of its own. The order's ID is the key that it needs."
		success = "ok  shop/api\nok  shop/cart\nok  shop/checkout\nok  shop/search\nok  shop/store"
	)
	fix := event.Change{Path: "checkout/pay.go", Op: event.Update, Diff: "--- checkout/pay.go\n+++ checkout/pay.go\n" +
		"@@ -41 +41 @@\n-\tkey := idempotent(uuid.New())\n+\tkey := idempotent(order.ID)\n"}
	runTests := event.Event{
		Kind: event.Tool, Type: event.Call,
		Tool: "bash", Text: "go test ./...", Input: []byte(`{"command":"go test ./..."}`),
	}
	return []event.Event{
		{Kind: event.User, Type: event.Message, Text: prompt},
		{Kind: event.Assistant, Type: event.Thinking, Text: "The tests will show where things stand."},
		runTests,
		{Kind: event.Tool, Type: event.Result, Failed: new(true), Text: failure},
		{Kind: event.Assistant, Type: event.Message, Text: diagnosis},
		{Kind: event.Tool, Type: event.Call, Tool: "edit", Text: fix.Path},
		{Kind: event.Tool, Type: event.Result, Changes: []event.Change{fix}},
		runTests,
		{Kind: event.Tool, Type: event.Result, Text: success},
		{Kind: event.Assistant, Type: event.Message, Text: "All of them pass now."},
	}
}
