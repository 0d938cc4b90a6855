package remote

import (
	"cmp"
	"context"
	"iter"

	"ompkit/internal/conversation"
	"ompkit/internal/conversation/family"
	"ompkit/internal/remote/link"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
)

// Reader is the conversation.Reader for the sessions of every machine.
type Reader struct {
	// Reader is that of this machine's sessions.
	conversation.Reader
	Group *Group
	// Subagents has another machine mix in the events of a session's sub-agents.
	Subagents bool
}

// Open asks another machine nothing yet, so whatever is wrong there comes with the events.
func (r Reader) Open(s *session.Session, options conversation.Options) (conversation.Stream, error) {
	if s.Far == nil {
		return r.Reader.Open(s, options)
	}
	asked := protocol.Reading{
		Session: resolve.RowOf(s), Last: options.Last, FirstBytes: options.FirstBytes, LastBytes: options.LastBytes,
		SkipDamaged: options.SkipDamaged, Follow: options.Follow, AwaitNewline: options.AwaitNewline,
		Counting: options.Counting, PollNanos: int64(options.Poll), NoNotify: options.NoNotify,
	}
	if options.After != nil {
		asked.After = options.After.String()
	}
	if r.Subagents {
		asked.Family = &family.Progress{}
	}
	return &stream{peer: r.Group.Peer(s.Machine()), asked: asked}, nil
}

// MayHave keeps a search of this machine's sessions fast.
func (r Reader) MayHave(s *session.Session, wanted func(records []byte) bool, buffer []byte) bool {
	scanner, canScan := r.Reader.(conversation.Scanner)
	return s.Far != nil || !canScan || scanner.MayHave(s, wanted, buffer)
}

// stream passes on only whole batches, so that it can go on from the place after the last of them.
type stream struct {
	peer *Peer
	// asked is the question that gives the events which have not been passed on yet.
	asked protocol.Reading
	// hasBegun says that a batch has come.
	hasBegun bool
	// hasLostPlace says that to ask again could repeat events or leave some out.
	hasLostPlace bool
}

func (*stream) Close() {}

// Events reconnects for a follower as often as it takes, and otherwise only while each connection brings something.
func (s *stream) Events(ctx context.Context) iter.Seq2[conversation.Batch, error] {
	return func(yield func(conversation.Batch, error) bool) {
		for {
			batches := 0
			isWanted := true
			err := s.readOn(ctx, func(batch conversation.Batch) bool {
				batches++
				isWanted = yield(batch, nil)
				return isWanted
			})
			if err == nil || !isWanted {
				return
			}
			failure := link.FailureIn(err)
			mayGoOn := failure != nil && !failure.IsLasting && s.hasBegun && !s.hasLostPlace
			if !mayGoOn || !s.asked.Follow && batches == 0 {
				yield(conversation.Batch{}, err)
				return
			}
			if batches > 0 && !yield(conversation.Batch{Interrupted: err}, nil) {
				return
			}
			if !s.peer.AwaitRetry(ctx, err) {
				yield(conversation.Batch{}, cmp.Or(ctx.Err(), err))
				return
			}
		}
	}
}

func (s *stream) readOn(ctx context.Context, take func(conversation.Batch) bool) error {
	var events []event.Event
	question := protocol.Question{Read: new(s.asked)}
	return s.peer.ask(ctx, question, func(answer *protocol.Answer) bool {
		s.peer.noteSkip(answer)
		if answer.Event != nil {
			answer.Event.Machine = s.peer.Name
			events = append(events, *answer.Event)
		}
		if answer.Mark == nil {
			return true
		}
		batch := conversation.Batch{Events: events, Cursor: answer.Mark.Cursor, CaughtUp: answer.Mark.CaughtUp}
		events = nil
		s.pass(batch, answer.Mark.Family)
		return take(batch)
	})
}

// pass moves the question on to the place after a batch.
func (s *stream) pass(batch conversation.Batch, progress *family.Progress) {
	asked := &s.asked
	s.hasBegun = true
	place := batch.Cursor
	if asked.Family != nil && progress != nil {
		asked.Family = progress
		place = progress.Head
	} else {
		asked.After = cmp.Or(place, asked.After)
	}
	if batch.CaughtUp {
		asked.Last = nil // A session with no cursor even now has had no event, and all that it gets is to be shown.
	}
	switch {
	case asked.Counting || asked.FirstBytes+asked.LastBytes > 0: // Such a reading cannot go on from a cursor.
		s.hasLostPlace = true
	case place != "":
		s.hasLostPlace = false
	// Sub-agents have places of their own, but the last so many events would be others at a second reading.
	case len(batch.Events) > 0 && (asked.Family == nil || asked.Last != nil):
		s.hasLostPlace = true
	}
}
