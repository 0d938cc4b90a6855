package link

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"ompkit/internal/remote/protocol"
)

// call is a question that is being answered.
type call struct {
	// origin is used only by the goroutine that reads the link.
	origin protocol.Origin

	mu      sync.Mutex
	replies []sizedReply
	// unread is how many bytes have come that the machine has not been told were read.
	// unmarked is how many have come since the last mark.
	unread, unmarked int
	arrived          chan struct{}
}

type sizedReply struct {
	reply
	size int
}

// add keeps a reply for the caller, unless the machine has sent more than it may.
func (c *call) add(r reply, size int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.unread >= window && !r.End, c.unread >= window+2*maxLine:
		return errors.New("more answers than were asked for")
	case c.unmarked > maxUnmarked:
		return fmt.Errorf("more than %d MiB at once", maxUnmarked>>20)
	}
	c.unread += size
	c.unmarked += size
	if r.Answer.Mark != nil {
		c.unmarked = 0
	}
	c.replies = append(c.replies, sizedReply{r, size})
	nudge(c.arrived)
	return nil
}

func (c *call) takeAll() (replies []sizedReply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	replies, c.replies = c.replies, nil
	return replies
}

func (c *call) noteRead(size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unread -= size
}

// Ask calls take with each answer to a question, until that returns false. All have come only if it returns nil.
func (c *Client) Ask(ctx context.Context, question protocol.Question, take func(*protocol.Answer) bool) error {
	asked := &call{origin: protocol.Origin{Machine: c.name}, arrived: make(chan struct{}, 1)}
	id := c.begin(asked)
	defer c.forget(id)
	c.send(request{ID: id, Ask: &question})

	read := 0
	for hasEnded := false; !hasEnded; {
		select {
		case <-asked.arrived:
		case <-c.ended:
			hasEnded = true // The last answers may still be waiting.
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		for _, r := range asked.takeAll() {
			if r.End {
				return r.Fault.Of(c.name)
			}
			if !take(r.Answer) {
				return nil
			}
			read += r.size
			if read >= window/4 {
				asked.noteRead(read)
				c.send(request{ID: id, Read: read})
				read = 0
			}
		}
	}
	return c.failure
}

func (c *Client) begin(asked *call) (id int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	c.calls[c.lastID] = asked
	return c.lastID
}

func (c *Client) forget(id int) {
	c.mu.Lock()
	delete(c.calls, id)
	c.mu.Unlock()
	c.send(request{ID: id, Cancel: true})
}
