// Package link carries many questions and their answers over one run of ssh, as JSON Lines.
//
//	link.go      the lines, and how either side sends and reads them
//	client.go    the side that asks, from its start to its end
//	call.go      one question of that side's, and the answers that it has yet to take
//	failure.go   what to tell the user when a link ends
//	server.go    the side that answers
//
// The side that answers greets first, and is then sent the scope.
// Each question has a number, which its answers repeat.
// The answers to one question may run only so far ahead of their reader, so that a slow reader holds up no other.
// Each side sends a line at least every few seconds, and ends the link if the other stays silent.
package link

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"ompkit/internal/remote/protocol"
	"ompkit/internal/sys/jsonl"
)

const (
	// window is how many bytes of answers to one question may be unread before the next has to wait.
	window = 4 << 20
	// maxLine has room for an event from the longest record that a session may have.
	maxLine = 128 << 20
	// maxUnmarked is the most that the answers which belong together may take.
	maxUnmarked = 256 << 20
)

// request is a line from the side that asks. An empty one is only a sign of life.
type request struct {
	Scope *protocol.Scope    `json:"scope,omitzero"`
	ID    int                `json:"id,omitzero"`
	Ask   *protocol.Question `json:"ask,omitzero"`
	// Read is how many more bytes of the answers have been read.
	Read   int  `json:"read,omitzero"`
	Cancel bool `json:"cancel,omitzero"`
}

// reply is a line from the side that answers. An empty one is only a sign of life.
type reply struct {
	ID     int              `json:"id,omitzero"`
	Answer *protocol.Answer `json:"answer,omitzero"`
	// End says that there are no more answers, and Fault why if they are not all there.
	End   bool            `json:"end,omitzero"`
	Fault *protocol.Fault `json:"fault,omitzero"`
}

var errTooLong = errors.New("a line that is too long")

// encode returns a line in a buffer, which it empties first.
func encode[Line request | reply | protocol.Greeting](buffer *bytes.Buffer, value Line) ([]byte, error) {
	buffer.Reset()
	err := json.MarshalWrite(buffer, &value, jsonl.Lenient...)
	if buffer.Len() >= maxLine {
		return nil, fmt.Errorf("an event of more than %d MiB cannot be sent", maxLine>>20)
	}
	buffer.WriteByte('\n')
	return buffer.Bytes(), err
}

// sender writes lines in the background, so that a line which is stuck holds up no caller.
// What it keeps is bounded by the windows.
type sender struct {
	mu      sync.Mutex
	pending []byte
	wake    chan struct{}
}

func newSender() *sender { return &sender{wake: make(chan struct{}, 1)} }

func (s *sender) send(line []byte) {
	s.mu.Lock()
	s.pending = append(s.pending, line...)
	s.mu.Unlock()
	nudge(s.wake)
}

// run writes until done is closed or a write fails. The side that reads notices that.
func (s *sender) run(out io.Writer, done <-chan struct{}) {
	var lines []byte
	for {
		select {
		case <-done:
			return
		case <-s.wake:
		}
		s.mu.Lock()
		lines, s.pending = s.pending, lines[:0]
		s.mu.Unlock()
		if _, err := out.Write(lines); err != nil {
			return
		}
		time.Sleep(time.Millisecond) // The events of a replay would otherwise each take a packet.
	}
}

// nudge leaves a signal in a channel with room for one.
func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// receiver reads whole lines, and notes that it has heard something.
type receiver struct {
	in    *bufio.Reader
	long  []byte
	heard atomic.Bool
}

func newReceiver(in io.Reader) *receiver { return &receiver{in: bufio.NewReaderSize(in, 64<<10)} }

// line returns the next line, which is valid until the next call. One that is cut off is an error.
func (r *receiver) line(limit int) ([]byte, error) {
	r.long = nil
	for {
		piece, err := r.in.ReadSlice('\n')
		r.heard.Store(true)
		switch {
		case len(r.long)+len(piece) > limit:
			return nil, errTooLong
		case errors.Is(err, bufio.ErrBufferFull):
			r.long = append(r.long, piece...)
		case r.long != nil:
			return append(r.long, piece...), err
		default:
			return piece, err
		}
	}
}

// keepAlive sends signs of life until done is closed, or until it has to report that nothing was heard for too long.
// It counts that in ticks, so that time spent suspended does not count.
func keepAlive(from *receiver, to *sender, patience time.Duration, done <-chan struct{}) (isSilent bool) {
	const tick = 2 * time.Second
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for silence := time.Duration(0); silence < patience; {
		select {
		case <-done:
			return false
		case <-ticker.C:
		}
		to.send([]byte("{}\n"))
		silence += tick
		if from.heard.Swap(false) {
			silence = 0
		}
	}
	return true
}
