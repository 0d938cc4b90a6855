package link

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/remote/protocol"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/ssh"
)

// Client is a link to one machine. It is safe for concurrent use.
type Client struct {
	name string
	host ssh.Host
	out  *sender

	// greeted is closed once greeting and banner are set, and ended once failure and endedAt are.
	greeted, ended chan struct{}
	greeting       protocol.Greeting
	banner         string
	failure        *Failure
	began, endedAt time.Time
	// isLoggingIn says that ompkit has started there, so that it is the login shell which a greeting waits for.
	isLoggingIn atomic.Bool

	// stop ends the link with its cause. gone is closed once ssh has ended.
	stop context.CancelCauseFunc
	gone chan struct{}

	// roomForRows serves each answer in turn, which spares a listing much fresh memory.
	roomForRows protocol.Rows

	mu     sync.Mutex
	calls  map[int]*call
	lastID int
}

// Dial starts ssh, and returns without waiting for it.
func Dial(name string, host ssh.Host, scope protocol.Scope) *Client {
	ctx, stop := context.WithCancelCause(context.Background())
	c := &Client{
		name: name, host: host, out: newSender(), began: time.Now(), stop: stop, calls: map[int]*call{},
		greeted: make(chan struct{}), ended: make(chan struct{}), gone: make(chan struct{}),
	}
	c.send(request{Scope: &scope})
	go c.run(ctx)
	return c
}

// Close ends the link, and with it all that runs there for it.
func (c *Client) Close() {
	c.stop(c.lasting("the connection has been closed"))
	<-c.gone
}

// Greeting waits for the machine. It returns the start of any text that came ahead of the greeting.
func (c *Client) Greeting(ctx context.Context) (banner string, _ error) {
	select {
	case <-c.greeted:
	case <-c.ended:
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	if !c.hasGreeted() {
		return "", c.failure
	}
	return c.banner, nil
}

// Identity returns that of the machine, or "" if it has not answered.
func (c *Client) Identity() string {
	if !c.hasGreeted() {
		return ""
	}
	return c.greeting.Identity
}

// Ending returns why and when the link has ended, and how long it had lasted. The failure is nil while it has not.
func (c *Client) Ending() (_ *Failure, at time.Time, lasted time.Duration) {
	select {
	case <-c.ended:
		return c.failure, c.endedAt, c.endedAt.Sub(c.began)
	default:
		return nil, at, 0
	}
}

func (c *Client) send(r request) {
	line, err := encode(&bytes.Buffer{}, r)
	if err != nil {
		c.stop(c.lasting("the question cannot be sent: %v", err))
		return
	}
	c.out.send(line)
}

// run lasts as long as ssh does.
func (c *Client) run(ctx context.Context) {
	defer close(c.gone)
	end := func(failure *Failure) {
		c.failure = failure
		c.endedAt = time.Now()
		close(c.ended)
	}
	process, err := child.StartPiped(c.host.Background(protocol.Program, protocol.ServeFlag))
	if err != nil {
		end(c.lasting("%v", err).hint("install OpenSSH's client"))
		return
	}
	tooLate := time.AfterFunc(ssh.Patience, func() { c.stop(c.Silence()) })
	defer tooLate.Stop()
	go func() { c.stop(c.converse(process, tooLate, ctx.Done())) }()

	<-ctx.Done()
	failure := FailureIn(context.Cause(ctx))
	if failure != nil {
		end(failure)
		process.End(0)
		return
	}
	end(c.explain(process.End(time.Second)))
}

// converse reads until the link ends. It returns a Failure, unless the output has just ended.
func (c *Client) converse(process *child.Piped, tooLate *time.Timer, done <-chan struct{}) error {
	in := newReceiver(process.Out)
	if err := c.awaitGreeting(in); err != nil {
		return err
	}
	tooLate.Stop()
	close(c.greeted)
	// Nothing is sent sooner, since a start-up file may have put a shell in the place of ompkit.
	go c.out.run(process.In, done)
	go func() {
		if keepAlive(in, c.out, ssh.Patience, done) {
			c.stop(c.Silence())
		}
	}()
	for {
		line, err := in.line(maxLine)
		if errors.Is(err, errTooLong) {
			return c.unreadable(err)
		}
		if err != nil {
			return err
		}
		if err := c.take(line); err != nil {
			return c.unreadable(err)
		}
	}
}

// awaitGreeting passes over what a shell has printed as it started.
func (c *Client) awaitGreeting(in *receiver) error {
	const maxBanner, shown = 64 << 10, 40
	for room := maxBanner; ; {
		line, err := in.line(room)
		room -= len(line)
		text := strings.TrimSpace(string(line))
		var greeting protocol.Greeting
		switch {
		case errors.Is(err, errTooLong):
			return c.lasting("it prints text with no end, and not ompkit's answer").hint(BannerHint)
		case err != nil:
			return err
		case text == protocol.LoggingIn:
			c.isLoggingIn.Store(true)
		case json.Unmarshal(line, &greeting) == nil && greeting.Release != "":
			c.greeting = greeting
			return c.checkGreeting()
		case c.banner == "":
			c.banner = printable.Clip(text, shown)
		}
	}
}

// take gives a line to the call that it is for.
func (c *Client) take(line []byte) error {
	r := reply{Answer: &protocol.Answer{Rows: c.roomForRows[:0]}}
	if json.Unmarshal(line, &r, jsontext.AllowDuplicateNames(true)) != nil {
		return errors.New("a line that is not an answer") // The decoder's own message would quote the line.
	}
	if r.Answer == nil {
		return nil
	}
	c.roomForRows = r.Answer.Rows
	c.mu.Lock()
	asked := c.calls[r.ID]
	c.mu.Unlock()
	if asked == nil { // The call has been cancelled.
		return nil
	}
	asked.origin.Home = c.greeting.Home
	if err := asked.origin.Take(r.Answer); err != nil {
		return err
	}
	return asked.add(r, len(line))
}
