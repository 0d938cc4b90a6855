package rows

import (
	"context"
	"slices"

	"ompkit/internal/conversation"
	"ompkit/internal/store/database"
)

// lastRecords returns in order about so many bytes of the records up to a position, and whether those are all.
func (st *stream) lastRecords(ctx context.Context, upTo, size int64) (records []database.Record, areAll bool, _ error) {
	for next, err := range st.log.Backward(ctx, upTo) {
		if err != nil {
			return nil, false, err
		}
		records = append(records, next)
		size -= int64(len(next.JSON)) + 1
		if size <= 0 {
			break
		}
	}
	slices.Reverse(records)
	return records, size > 0, nil
}

// seekLast moves the cursor ahead of the last n events. It looks at ever larger parts from the end, and at no others.
func (st *stream) seekLast(ctx context.Context, n int) error {
	const firstWindow = 32 << 10
	upTo := int64(database.Last)
	for window := int64(firstWindow); ; window *= 2 {
		page, areAll, err := st.lastRecords(ctx, upTo, window)
		if err != nil || len(page) == 0 {
			return err
		}
		records, err := st.newRun(ctx, page[0].Position).classify(ctx, page)
		if err != nil {
			return err
		}
		for _, next := range slices.Backward(records) {
			n -= len(next.events)
			if n <= 0 {
				st.at.enter(next)
				st.at.delivered = -n
				return nil
			}
		}
		if areAll {
			return nil
		}
		upTo = page[0].Position - 1
	}
}

// readEnd delivers the records within about so many bytes of the start or the end, and reads nothing else.
func (st *stream) readEnd(ctx context.Context) (err error) {
	var page []database.Record
	from := int64(database.First)
	if st.options.FirstBytes > 0 {
		start := database.Page{From: from, Bytes: int(st.options.FirstBytes)}
		page, err = st.log.Records(ctx, start)
	} else if page, _, err = st.lastRecords(ctx, database.Last, st.options.LastBytes); len(page) > 0 {
		from = page[0].Position
	}
	if err != nil {
		return err
	}
	if err := st.deliver(st.newRun(ctx, from).classify(ctx, page)); err != nil {
		return err
	}
	return st.emit(conversation.Batch{CaughtUp: true})
}
