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

// Events gives every sample the same short conversation, about its title.
func (*Demo) Events(_ context.Context, s *session.Session, _ conversation.Options) iter.Seq2[conversation.Batch, error] {
	events := []event.Event{
		{Kind: event.User, Type: event.Message, Text: cmp.Or(s.Title, "Have a look around") + ", and make sure that the tests still pass."},
		{Kind: event.Assistant, Type: event.Thinking, Text: "The tests will show where things stand."},
		{Kind: event.Tool, Type: event.Call, Tool: "bash", Text: "go test ./...", Input: []byte(`{"command":"go test ./..."}`)},
		{Kind: event.Tool, Type: event.Result, Failed: new(true), Text: "--- FAIL: TestCheckout (0.31s)\n    checkout_test.go:42: the order was charged twice\nFAIL"},
		{Kind: event.Assistant, Type: event.Message, Text: "One test already fails: a retry can charge an order a second time, because each attempt " +
			"makes a key of its own. The order's ID is the key that it needs:\n\n```go\nreturn gateway.Charge(ctx, order.Total, idempotent(order.ID))\n```"},
		{Kind: event.Tool, Type: event.Call, Tool: "bash", Text: "go test ./...", Input: []byte(`{"command":"go test ./..."}`)},
		{Kind: event.Tool, Type: event.Result, Text: "ok  shop/api\nok  shop/cart\nok  shop/checkout\nok  shop/search\nok  shop/store"},
		{Kind: event.Assistant, Type: event.Message, Text: "All of them pass now."},
	}
	for i := range events {
		events[i].Agent, events[i].Time = s.Agent, s.Updated.Add(time.Duration(i+1-len(events))*7*time.Second)
	}
	return func(yield func(conversation.Batch, error) bool) {
		yield(conversation.Batch{Events: events, CaughtUp: true}, nil)
	}
}
