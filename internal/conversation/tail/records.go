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

var errTooLong = fmt.Errorf("is longer than the limit of %d MiB", jsonl.MaxRecord>>20)

// record is what a frame turned out to be.
type record struct {
	frame
	hash uint64

	// mark is what a rewrite that the adapter declares leaves of the record, or 0 for nothing.
	mark  uint64
	named bool // the mark can be searched for

	events []event.Event // one, if it is damaged
	damage error
	// foreign says that it is the header of another session, as if two files had been joined.
	foreign  bool
	unwanted bool
	err      error // the adapter's
}

// inspect returns all that is known of a frame without running the adapter's program.
func (t *Tail) inspect(f frame) (r record, decoded jq.Record) {
	r = record{frame: f, hash: xxhash.Sum64(f.bytes), damage: errTooLong}
	switch {
	case f.tooLong:
	case t.options.Wanted != nil && !t.options.Wanted(f.bytes):
		r.damage, r.unwanted = nil, true
	default:
		decoded, r.damage = jq.Decode(f.bytes)
	}
	// A file that is written anew from memory has no damage, but a copy of one has.
	if r.damage == nil || t.source.Adapter.Tail.RewritesKeep == "" {
		r.mark, r.named = t.mark(f, r.hash)
	}
	r.foreign = r.damage == nil && cmp.Or(logfile.HeaderID(t.source.Adapter, f.bytes), t.source.ID) != t.source.ID
	r.bytes = nil
	return r, decoded
}

func (t *Tail) mark(f frame, hash uint64) (mark uint64, named bool) {
	switch changes := &t.source.Adapter.Tail; {
	case changes.RewritesKeep != "":
		if id := gjson.GetBytes(f.bytes, changes.RewritesKeep).String(); id != "" {
			return xxhash.Sum64String(id), true
		}
		return hash, false
	case changes.Compresses:
		return hashPair(uint64(f.offset), hash), true
	}
	return 0, false
}

func (t *Tail) classify(ctx context.Context, frames []frame) []record {
	records, decoded := make([]record, len(frames)), make([]jq.Record, len(frames))
	for i, f := range frames {
		records[i], decoded[i] = t.inspect(f)
	}
	events, err := t.source.Program.Events(ctx, decoded)
	for i := range events {
		switch r := &records[i]; {
		case r.damage != nil:
			r.events = []event.Event{{Kind: event.Error, Type: event.Damaged}}
		case !r.unwanted:
			r.events = events[i]
		}
	}
	if err != nil {
		records = records[:len(events)+1]
		records[len(events)].err = err
	}
	return records
}

// records yields in order the records that end by limit, a chunk at a time,
// while later chunks are classified on other cores. None is once it returns.
func (t *Tail) records(ctx context.Context, from *framer, limit int64) iter.Seq2[[]record, error] {
	type job struct {
		done chan []record
		size int64
	}
	return func(yield func([]record, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var queue []job
		defer func() {
			cancel()
			for _, j := range queue {
				<-j.done
			}
		}()

		var inFlight int64
		var err error
		for more := true; more || len(queue) > 0; {
			if more && len(queue) <= 2*runtime.GOMAXPROCS(0) && inFlight < maxInFlight {
				start := from.offset
				var frames []frame
				if frames, err = from.next(limit); len(frames) == 0 {
					more = false
					continue
				}
				const perRecord = 200 // what even the shortest costs
				j := job{make(chan []record, 1), from.offset - start + perRecord*int64(len(frames))}
				queue, inFlight = append(queue, j), inFlight+j.size
				go func() { j.done <- t.classify(ctx, frames) }()
				continue
			}
			records := <-queue[0].done
			queue, inFlight = queue[1:], inFlight-queue[0].size
			if ctx.Err() != nil {
				yield(nil, ctx.Err())
				return
			}
			if !yield(records, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}
