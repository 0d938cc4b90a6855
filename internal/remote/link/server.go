package link

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"ompkit/internal/remote/protocol"
	"ompkit/internal/sys/exit"
)

// Send passes on one answer. It waits while the reader is behind, and fails once the answers are not wanted.
type Send func(protocol.Answer) error

// Answerer answers one question. It is called for several at once.
type Answerer func(context.Context, *protocol.Question, Send) error

// patienceWithClient is long, since the program that asks may only have been suspended.
const patienceWithClient = time.Minute

// Serve answers questions until the other side has gone. Work that is still under way is left to end with the process.
func Serve(in io.Reader, out io.Writer, greeting protocol.Greeting, begin func(protocol.Scope) Answerer) error {
	ctx, stop := context.WithCancelCause(context.Background())
	s := &server{out: newSender(), begin: begin, jobs: map[int]*job{}}
	line, err := encode(&bytes.Buffer{}, greeting)
	if err != nil {
		stop(err)
		return err
	}
	s.out.send(line)
	go s.out.run(out, ctx.Done())
	from := newReceiver(in)
	go func() { stop(s.listen(ctx, from)) }()
	keepAlive(from, s.out, patienceWithClient, ctx.Done())
	stop(io.EOF)
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// Refuse greets the other side with the reason why none of its questions can be answered.
func Refuse(out io.Writer, release string, reason error) error {
	greeting := protocol.Greeting{Release: release, Version: protocol.Version, Fault: protocol.FaultOf(reason)}
	line, err := encode(&bytes.Buffer{}, greeting)
	if err != nil {
		return err
	}
	_, err = out.Write(line)
	return err
}

type server struct {
	out    *sender
	begin  func(protocol.Scope) Answerer
	answer Answerer
	// jobs has each question until the other side cancels it, which that does also after its end.
	jobs map[int]*job
}

type job struct {
	cancel context.CancelFunc
	unread atomic.Int64
	read   chan struct{}
}

func (s *server) listen(ctx context.Context, from *receiver) error {
	for {
		line, err := from.line(maxLine)
		if err != nil {
			return err
		}
		var r request
		if json.Unmarshal(line, &r) != nil {
			return exit.Errorf(exit.Usage, "%s is for another ompkit to use, over ssh", protocol.ServeFlag)
		}
		asked := s.jobs[r.ID]
		switch {
		case r.Scope != nil:
			s.answer = s.begin(*r.Scope)
		case r.Ask != nil && s.answer != nil:
			s.jobs[r.ID] = s.start(ctx, r.ID, r.Ask)
		case asked == nil:
		case r.Cancel:
			asked.cancel()
			delete(s.jobs, r.ID)
		default:
			asked.unread.Add(-int64(r.Read))
			nudge(asked.read)
		}
	}
}

func (s *server) start(ctx context.Context, id int, question *protocol.Question) *job {
	ctx, cancel := context.WithCancel(ctx)
	j := &job{cancel: cancel, read: make(chan struct{}, 1)}
	var buffer bytes.Buffer
	send := func(answer protocol.Answer) error {
		for j.unread.Load() >= window && ctx.Err() == nil {
			select {
			case <-j.read:
			case <-ctx.Done():
			}
		}
		line, err := encode(&buffer, reply{ID: id, Answer: &answer})
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		j.unread.Add(int64(len(line)))
		s.out.send(line)
		return nil
	}
	answer := s.answer
	go func() {
		fault := protocol.FaultOf(answer(ctx, question, send))
		line, _ := encode(&buffer, reply{ID: id, End: true, Fault: fault}) // Some text can always be encoded.
		s.out.send(line)
	}()
	return j
}
