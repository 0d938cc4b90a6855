// Package peek tells what a session is about from the two ends of its conversation, however long that is.
package peek

import (
	"cmp"
	"context"
	"strings"

	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
)

const (
	// nearEnd is how much of an end is read first, and farEnd how much if that was not enough.
	nearEnd = 128 << 10
	farEnd  = 1 << 20
	// maxText is more of a message than any screen has room for.
	maxText = 2000
)

// Peek is the ends of a conversation. A text is "" and a figure nil if it is not within them.
type Peek struct {
	FirstPrompt, LastPrompt string
	// LastReply is the last message that has come since LastPrompt.
	LastReply string
	Model     string

	ContextTokens, ContextWindow *float64
}

// Of reads both ends of a session.
func Of(ctx context.Context, reader conversation.Reader, s *session.Session) (Peek, error) {
	found, err := readEnd(ctx, reader, s, nearEnd)
	if err == nil && (found.LastPrompt == "" || found.Model == "") {
		found, err = readEnd(ctx, reader, s, farEnd)
	}
	if err != nil {
		return Peek{}, err
	}
	found.FirstPrompt, err = FirstPrompt(ctx, reader, s)
	return found, err
}

// FirstPrompt returns the start of the first thing that a person typed, or else of their first command or the task.
func FirstPrompt(ctx context.Context, reader conversation.Reader, s *session.Session) (string, error) {
	var otherwise string
	for _, length := range []int64{nearEnd, farEnd} {
		options := conversation.Options{FirstBytes: length, SkipDamaged: true}
		for batch, err := range conversation.Events(ctx, reader, s, options) {
			if err != nil {
				return "", err
			}
			for _, e := range batch.Events {
				if e.Kind == event.User && start(e.Text) != "" {
					return start(e.Text), nil
				}
				if e.Type == event.Command || e.Type == event.Task {
					otherwise = cmp.Or(otherwise, start(e.Text))
				}
			}
		}
	}
	return otherwise, nil
}

// readEnd returns what the last so many bytes of a session say.
func readEnd(ctx context.Context, reader conversation.Reader, s *session.Session, length int64) (found Peek, _ error) {
	options := conversation.Options{LastBytes: length, SkipDamaged: true, Counting: true}
	var previous event.Event
	for batch, err := range conversation.Events(ctx, reader, s, options) {
		if err != nil {
			return Peek{}, err
		}
		for _, e := range batch.Events {
			found.take(&e, &previous)
			previous = e
		}
	}
	return found, nil
}

func (p *Peek) take(e, previous *event.Event) {
	switch {
	case e.Usage != nil:
		p.Model = cmp.Or(e.Usage.Model, p.Model)
		p.ContextTokens = cmp.Or(e.Usage.ContextTokens, p.ContextTokens)
		p.ContextWindow = cmp.Or(e.Usage.ContextWindow, p.ContextWindow)
	case e.ContinuesPrompt(previous):
		p.LastPrompt = start(p.LastPrompt + " " + e.Text)
	case e.Kind == event.User:
		p.LastPrompt = start(e.Text)
		p.LastReply = ""
	case e.Type == event.Message:
		p.LastReply = cmp.Or(start(e.Text), p.LastReply)
	}
}

// start returns the start of a text, on one line.
func start(text string) string {
	text = strings.ToValidUTF8(text[:min(len(text), maxText)], "")
	return strings.Join(strings.Fields(text), " ")
}
