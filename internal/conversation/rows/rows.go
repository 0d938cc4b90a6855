// Package rows reads a session's events from its agent's database, and follows them as they are added.
//
// The adapter's query gives each record a position, and a later record a greater one. A reading asks for
// one page after another, and holds no lock in between. Each page begins with the last record of the one before,
// which shows that the database still has what was read. So each event is delivered once, or the reading stops.
package rows

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"ompkit/internal/adapter/jq"
	"ompkit/internal/agent"
	"ompkit/internal/conversation"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/store"
	"ompkit/internal/store/database"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Reader is the conversation.Reader for sessions that are in a database.
type Reader struct {
	Agents agent.Registry

	programs jq.Programs
}

// ParseCursor reads the text of a cursor that a reading of a database has given.
func (*Reader) ParseCursor(text string) (conversation.Cursor, error) { return ParseCursor(text) }

// Open confirms that the session is there, and that any cursor is its own.
func (r *Reader) Open(s *session.Session, options conversation.Options) (conversation.Stream, error) {
	spec := r.Agents.Named(s.Agent).Adapter()
	program, err := r.programs.Of(spec)
	if err != nil {
		return nil, err
	}
	st := &stream{session: s, store: &database.Store{Spec: spec}, program: program, options: options}
	st.at = cursorBefore(s)
	if err := st.confirmSession(); err != nil {
		return nil, err
	}
	if options.After == nil {
		return st, nil
	}
	after, isOurs := options.After.(*Cursor)
	isInRoot := func(root *roots.Root) bool { return after.root == hashRoot(root) }
	if !isOurs || !after.IsOf(s.Agent, s.ID) || !slices.ContainsFunc(s.Roots, isInRoot) {
		return nil, exit.Errorf(exit.Changed, "the cursor belongs to another session than %s:%s", s.Agent, s.ID)
	}
	st.at = *after
	return st, nil
}

// stream is one reading of one session.
type stream struct {
	session *session.Session
	store   *database.Store
	program *jq.Program
	options conversation.Options

	// log is nil until the reading begins.
	log *database.Log
	// at is the place after the last event that was delivered.
	at   Cursor
	emit func(conversation.Batch) error
}

// Close has nothing to close, since the database is open only during a query.
func (*stream) Close() {}

var errCallerStopped = errors.New("the caller has had enough")

// Events yields the history and then, if it is to follow, what is added.
func (st *stream) Events(ctx context.Context) iter.Seq2[conversation.Batch, error] {
	return func(yield func(conversation.Batch, error) bool) {
		st.emit = func(batch conversation.Batch) error {
			if !yield(batch, nil) {
				return errCallerStopped
			}
			return nil
		}
		if err := st.run(ctx); err != nil && !errors.Is(err, errCallerStopped) {
			yield(conversation.Batch{}, cmp.Or(context.Cause(ctx), st.explain(err)))
		}
	}
}

func (st *stream) run(ctx context.Context) (err error) {
	st.log, err = st.store.OpenLog(ctx, store.UnitOf(st.session))
	if err != nil {
		return err
	}
	switch {
	case st.options.FirstBytes > 0 || st.options.LastBytes > 0:
		return st.readEnd(ctx)
	case st.options.After == nil && st.options.Last != nil:
		if err := st.seekLast(ctx, *st.options.Last); err != nil {
			return err
		}
	}
	run := st.newRun(ctx, st.at.position)
	if st.options.Follow {
		return st.follow(ctx, run)
	}
	if _, err := st.catchUp(ctx, run); err != nil {
		return err
	}
	return st.emit(st.caughtUp())
}

// catchUp delivers all the records that there are by now, and reports whether there were any.
func (st *stream) catchUp(ctx context.Context, run *run) (foundAny bool, _ error) {
	page, pageErr := st.pageAt(ctx, st.at.position)
	for pageErr == nil {
		if st.at.hasBegun() && (len(page) == 0 || !st.at.names(page[0])) {
			return foundAny, cmp.Or(st.confirmSession(), errLost)
		}
		unseen := run.withoutSeen(page)
		if len(unseen) == 0 {
			return foundAny, nil
		}
		foundAny = true

		// A page takes about as long to query as to turn into events, so one core does each.
		var query sync.WaitGroup
		query.Go(func() { page, pageErr = st.pageAt(ctx, unseen[len(unseen)-1].Position) })
		records, stop := run.classify(ctx, unseen)
		query.Wait()
		if err := st.deliver(records, stop); err != nil {
			return foundAny, err
		}
	}
	return foundAny, pageErr
}

func (st *stream) pageAt(ctx context.Context, position int64) ([]database.Record, error) {
	const pageSize = 512 << 10
	return st.log.Records(ctx, database.Page{From: position, Bytes: pageSize})
}

// deliver emits those events of some records that have not been delivered yet. It then returns stop, which may be nil.
func (st *stream) deliver(records []record, stop error) error {
	var due []event.Event
	for _, next := range records {
		if next.isDamaged() && !st.options.SkipDamaged && !st.at.hasPassed(next) {
			stop = exit.Errorf(exit.Changed, "%s: %s", st.session.Path, next.events[0].Text).
				Hint("--skip-damaged marks the gap and goes on")
			break
		}
		st.at.enter(next)
		for _, e := range next.events[st.at.delivered:] {
			st.at.delivered++
			e.Agent = st.session.Agent
			e.Session = st.session.ID
			e.Cursor = st.at.String()
			due = append(due, e)
		}
	}
	if due == nil {
		return stop
	}
	return cmp.Or(st.emit(conversation.Batch{Events: due, Cursor: due[len(due)-1].Cursor}), stop)
}

func (st *stream) caughtUp() conversation.Batch {
	batch := conversation.Batch{CaughtUp: true, Entry: st.session.Entry}
	if st.at.hasBegun() {
		batch.Cursor = st.at.String()
	}
	return batch
}

var (
	errLost    = errors.New("the place that was reached is no longer in it")
	errDeleted = errors.New("it was deleted")
)

func (st *stream) confirmSession() error {
	_, err := st.store.ReadSubagent(store.UnitOf(st.session), nil)
	if files.Missing(err) {
		err = errDeleted
	}
	return st.explain(err)
}

// explain turns an error, which may be nil, into the one that the user is to see.
func (st *stream) explain(err error) error {
	if _, isExplained := errors.AsType[*exit.Error](err); isExplained || err == nil {
		return err
	}
	failure := exit.Errorf(exit.Changed, "%s: %s", st.session.Path, files.Cause(err))
	if errors.Is(err, errLost) {
		return failure.Hint("a new tail, with no cursor, shows it as it is now")
	}
	return failure
}
