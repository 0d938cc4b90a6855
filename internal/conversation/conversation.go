// Package conversation says how a session's events are read, however its agent stores them.
// The readers are in its subpackages, so that a program which only lists links none of them.
package conversation

import (
	"context"
	"iter"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/session/event"
)

// Reader opens the conversations of the sessions in one listing. It is safe for concurrent use.
type Reader interface {
	// Open confirms the session's identity, and that any cursor fits it.
	Open(s *session.Session, options Options) (Stream, error)
	// ParseCursor reads the cursor of one of its own events or batches.
	ParseCursor(text string) (Cursor, error)
}

// Stream is one reading of one conversation.
type Stream interface {
	// Events yields each event once, or ends with an error. It can be ranged over once, and leaves nothing running.
	Events(ctx context.Context) iter.Seq2[Batch, error]
	// Close may be called only once Events has returned.
	Close()
}

// Scanner is a Reader that can rule a session out of a search without decoding it.
type Scanner interface {
	// MayHave reports whether wanted is true for any run of the session's stored records. When it cannot
	// tell, it reports true. It reads into the buffer, and is safe for concurrent use.
	MayHave(s *session.Session, wanted func(records []byte) bool, buffer []byte) bool
}

// Cursor is a place between two events of a session, which only the Reader that gave it can go on from.
type Cursor interface {
	// IsOf reports whether the cursor belongs to a session.
	IsOf(agent, id string) bool
	// String returns the text that ParseCursor reads.
	String() string
}

// Options say where a reading starts, and what ends it. With neither After nor Last, it starts at the beginning.
type Options struct {
	// After starts the reading with the event that follows the cursor. It takes precedence over Last.
	After Cursor
	// Last starts the reading that many events before the end.
	Last *int
	// FirstBytes or LastBytes, if it is not 0, limits the reading to the records within so many bytes of that end.
	FirstBytes, LastBytes int64

	// SkipDamaged turns damage into an event, where it would otherwise end the reading with an error.
	SkipDamaged bool
	// Follow makes the reading wait for more events once it has caught up.
	Follow bool
	// AwaitNewline withholds a last record that lacks its newline, as Follow does, for a caller that will read again.
	AwaitNewline bool
	// Counting adds what the records say about usage, as events of their own. The cursors are then of no use.
	Counting bool
	// Wanted, if it is set, picks the records to decode; the others give no events. It is called concurrently.
	Wanted func(record []byte) bool

	// Poll is how often a follower looks for more without being notified. Zero means DefaultPoll.
	Poll time.Duration
	// NoNotify makes a follower rely on polling alone.
	NoNotify bool
}

// DefaultPoll is how often a follower looks at its file without being told
// to. A network file system sends no notice of another machine's writes.
const DefaultPoll = time.Second

// Batch is some events in order, or the news that there are no more for now.
type Batch struct {
	Events   []event.Event
	CaughtUp bool
	// Cursor is the place after this batch, even if the batch has no events. It is "" before the first record.
	Cursor string
	// Entry is the name that the session is stored under by now. Only a batch that has caught up has it.
	Entry string
	// Interrupted, if it is set, says why no event can come for now. The reading goes on once one can.
	Interrupted error
}

// Events opens a conversation for as long as it is ranged over.
func Events(ctx context.Context, reader Reader, s *session.Session, options Options) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		stream, err := reader.Open(s, options)
		if err != nil {
			yield(Batch{}, err)
			return
		}
		defer stream.Close()
		stream.Events(ctx)(yield)
	}
}
