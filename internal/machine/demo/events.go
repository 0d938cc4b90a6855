package demo

import (
	"cmp"
	"context"
	"iter"
	"time"

	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
)

// Subagents returns none, since no sample has any.
func (*Demo) Subagents(*session.Session) []*session.Session { return nil }

// Events gives every sample the same short conversation, about its title.
func (*Demo) Events(
	_ context.Context, s *session.Session, _ conversation.Options,
) iter.Seq2[conversation.Batch, error] {
	events := sampleEvents(s.Title)
	const interval = 7 * time.Second
	for i := range events {
		stepsFromEnd := len(events) - 1 - i
		events[i].Agent = s.Agent
		events[i].Time = s.Updated.Add(-time.Duration(stepsFromEnd) * interval)
	}
	return func(yield func(conversation.Batch, error) bool) {
		yield(conversation.Batch{Events: events, CaughtUp: true}, nil)
	}
}

// sampleEvents returns the conversation, with neither agents nor times.
func sampleEvents(title string) []event.Event {
	const (
		failure   = "--- FAIL: TestCheckout (0.31s)\n    checkout_test.go:42: the order was charged twice\nFAIL"
		diagnosis = "One test already fails: a retry can charge an order a second time, because each attempt " +
			"makes a key of its own. The order's ID is the key that it needs:\n\n" +
			"```go\nreturn gateway.Charge(ctx, order.Total, idempotent(order.ID))\n```"
		success = "ok  shop/api\nok  shop/cart\nok  shop/checkout\nok  shop/search\nok  shop/store"
	)
	prompt := cmp.Or(title, "Have a look around") + ", and make sure that the tests still pass."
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
		runTests,
		{Kind: event.Tool, Type: event.Result, Text: success},
		{Kind: event.Assistant, Type: event.Message, Text: "All of them pass now."},
	}
}
