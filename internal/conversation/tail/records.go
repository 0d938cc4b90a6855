package tail

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"ompkit/internal/adapter/jq"
	"ompkit/internal/session/event"
	"ompkit/internal/store/logfile"
	"ompkit/internal/sys/jsonl"
)

// maxInFlight bounds the bytes being classified, and so memory, on any number of cores.
const maxInFlight = 3 << 20

// costPerRecord is the memory in bytes that even the shortest record takes. It counts towards maxInFlight.
const costPerRecord = 200

var errTooLong = fmt.Errorf("is longer than the limit of %d MiB", jsonl.MaxRecord>>20)

// record is what a frame turned out to be.
type record struct {
	frame
	hash uint64
	// id is a hash of the ID by which a repetition of the record is known, or 0.
	id uint64

	// mark is a hash of what survives of the record in a rewrite that the adapter declares. It is 0 if nothing does.
	mark uint64
	// searchable says that the mark can be searched for, and so can start a cursor's chain.
	searchable bool

	// time is in Unix milliseconds, and is read only for an agent that rewinds its file.
	time int64

	// events has exactly one event if the record is damaged.
	events []event.Event
	// damage says why the record cannot be decoded.
	damage error
	// foreign says that the record is the header of another session, as if two files had been joined.
	foreign bool
	// unwanted says that the record gives no events, since Options.Wanted turned it down or it is another's.
	unwanted bool
	// adapterErr is the error that the adapter's program gave on the record.
	adapterErr error
}

// inspect returns all that is known of a frame without running the adapter's program.
func (t *Tail) inspect(f frame) (r record, decoded jq.Record) {
	r = record{frame: f, hash: xxhash.Sum64(f.bytes)}
	switch {
	case f.tooLong:
		r.damage = errTooLong
	case t.options.Wanted != nil && !t.options.Wanted(f.bytes):
		r.unwanted = true
	default:
		decoded, r.damage = t.source.Program.Decode(jsonl.Record{Offset: f.offset, Bytes: f.bytes})
	}
	// Damage has no mark if the agent writes the file anew from memory, which drops it.
	// It has one if the agent only copies the file, which keeps it.
	if r.damage == nil || t.source.Adapter.Tail.RewritesKeep == "" {
		r.mark, r.searchable = t.mark(f, r.hash)
	}
	if r.damage == nil {
		id := logfile.HeaderID(t.source.Adapter, f.bytes)
		r.foreign = id != "" && id != t.source.FileID
		r.unwanted = r.unwanted || !t.source.isOwn(f.bytes)
		if t.source.Adapter.Tail.Rewinds {
			r.time = max(logfile.TimeOf(t.source.Adapter, f.bytes), 0)
		}
		r.id = recordID(t.source.Adapter.Tail.RecordID, f.bytes)
	}
	r.bytes = nil // The record must not keep its whole chunk in memory.
	return r, decoded
}

// mark returns the mark of a frame whose bytes have the given hash. Stored cursors depend on every case.
func (t *Tail) mark(f frame, hash uint64) (mark uint64, searchable bool) {
	changes := &t.source.Adapter.Tail
	switch {
	case f.sharesLine && (changes.RewritesKeep != "" || f.lineHash == 0):
		// An agent that writes its file anew drops such a line, and one that copies the file keeps it as one.
		return 0, false
	case changes.RewritesKeep != "":
		if id := gjson.GetBytes(f.bytes, changes.RewritesKeep).String(); id != "" {
			return xxhash.Sum64String(id), true
		}
		return hash, false
	case changes.Compresses:
		return hashPair(uint64(f.offset), cmp.Or(f.lineHash, hash)), true
	}
	return 0, false
}

// classify returns the records of some frames, with their events. If the adapter's
// program fails on a record, that record has the error and is the last.
func (t *Tail) classify(ctx context.Context, setting jq.Setting, frames []frame) []record {
	records := make([]record, len(frames))
	decoded := make([]jq.Record, len(frames))
	for i, f := range frames {
		records[i], decoded[i] = t.inspect(f)
	}
	events, err := t.source.Program.Events(ctx, setting, decoded)
	for i := range events {
		r := &records[i]
		switch {
		case r.damage != nil:
			r.events = []event.Event{{Kind: event.Error, Type: event.Damaged}}
		case !r.unwanted:
			r.events = events[i]
		}
	}
	if err != nil {
		records = records[:len(events)+1]
		records[len(events)].adapterErr = err
	}
	return records
}

// records yields in order the records that end by limit, a chunk at a time, while later
// chunks are classified on other cores. No goroutine is left running once it returns.
func (t *Tail) records(ctx context.Context, f *file, from *framer, limit int64) iter.Seq2[[]record, error] {
	return func(yield func([]record, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var queue chunkQueue
		defer func() {
			cancel()
			queue.drain()
		}()

		// An error from the framer waits until the chunks ahead of it have been yielded.
		var framerErr error
		more := true
		for more || len(queue.chunks) > 0 {
			if more && queue.hasRoom() {
				start := from.offset
				frames, err := from.next(limit)
				if len(frames) == 0 {
					framerErr = err
					more = false
					continue
				}
				done := queue.push(from.offset - start + costPerRecord*int64(len(frames)))
				setting := t.setting(f, from.recent)
				go func() { done <- t.classify(ctx, setting, frames) }()
				continue
			}
			records := queue.pop()
			if ctx.Err() != nil {
				yield(nil, ctx.Err())
				return
			}
			if !yield(records, nil) {
				return
			}
		}
		if framerErr != nil {
			yield(nil, framerErr)
		}
	}
}

// setting returns what the adapter's program may know as it runs on the last of a file's recent lines.
func (t *Tail) setting(f *file, recent jsonl.Recent) jq.Setting {
	return jq.Setting{Session: t.source.Session, Counting: t.options.Counting, First: f.firstRecord, Recent: recent}
}

// chunkQueue holds the chunks that are being classified, in the order of the file.
type chunkQueue struct {
	chunks []pendingChunk
	// inFlight is the sum of the chunks' costs.
	inFlight int64
}

type pendingChunk struct {
	done chan []record
	cost int64
}

func (q *chunkQueue) hasRoom() bool {
	return len(q.chunks) <= 2*runtime.GOMAXPROCS(0) && q.inFlight < maxInFlight
}

// push adds a chunk that costs so many bytes, and returns the channel on which its records must be sent.
func (q *chunkQueue) push(cost int64) chan<- []record {
	done := make(chan []record, 1)
	q.chunks = append(q.chunks, pendingChunk{done: done, cost: cost})
	q.inFlight += cost
	return done
}

// pop waits for the oldest chunk, and returns its records.
func (q *chunkQueue) pop() []record {
	oldest := q.chunks[0]
	q.chunks = q.chunks[1:]
	q.inFlight -= oldest.cost
	return <-oldest.done
}

// drain waits for all the chunks, and discards their records.
func (q *chunkQueue) drain() {
	for len(q.chunks) > 0 {
		q.pop()
	}
}
