package remote

import (
	"context"
	"sync"
	"time"

	"ompkit/internal/remote/link"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/ssh"
)

const (
	// The pause before a machine is tried again doubles from the first of these to the second.
	firstPause, longestPause = 250 * time.Millisecond, 15 * time.Second
)

// Peer is another machine. It connects when it is first asked, and keeps that connection for all its questions.
type Peer struct {
	Name  string
	host  ssh.Host
	group *Group

	mu       sync.Mutex
	link     *link.Client
	pause    time.Duration
	isClosed bool
	// warned says that the user has been told of a banner.
	warned bool

	// rowsAsked counts the piped rows that have been looked up one by one, and listed then answers for the rest.
	rowsAsked int
	listed    map[session.Key]*session.Session
}

// connection returns the link to use. That is one which has failed, until it is time to try again.
func (p *Peer) connection() *link.Client {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.link == nil {
		p.link = link.Dial(p.Name, p.host, p.group.scope)
		p.pause = firstPause
	}
	failure, _, _ := p.link.Ending()
	if failure != nil && !failure.IsLasting && !p.isClosed && p.untilRetry() <= 0 {
		p.link = link.Dial(p.Name, p.host, p.group.scope)
		p.pause = min(2*p.pause, longestPause)
	}
	return p.link
}

// untilRetry returns how long it is until a link that has failed may be replaced. The caller holds the lock.
func (p *Peer) untilRetry() time.Duration {
	_, endedAt, lasted := p.link.Ending()
	if lasted > 2*ssh.Patience { // That one has worked.
		p.pause = firstPause
	}
	return time.Until(endedAt.Add(p.pause))
}

// AwaitRetry waits until a question that has failed is worth asking again, and reports false if it never is.
func (p *Peer) AwaitRetry(ctx context.Context, err error) bool {
	pause := longestPause // The machine has answered with an error, which its user may put right.
	failure := link.FailureIn(err)
	if failure != nil {
		if failure.IsLasting {
			return false
		}
		p.mu.Lock()
		pause = max(p.untilRetry(), 0)
		p.mu.Unlock()
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return ctx.Err() == nil
	}
}

func (p *Peer) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isClosed = true
	if p.link != nil {
		p.link.Close()
	}
}

// greet waits for the machine to answer on a link.
func (p *Peer) greet(ctx context.Context, connection *link.Client) error {
	banner, err := connection.Greeting(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	if banner != "" && !p.warned {
		p.warned = true
		const message = "%s: its login prints text (%q), which is passed over"
		p.group.note(exit.Errorf(exit.OK, message, p.Name, banner).Hint(link.BannerHint))
	}
	return err
}

// IsHere reports whether the machine has turned out to be this one, as in a config that several machines share.
func (p *Peer) IsHere() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.link != nil && p.link.Identity() == protocol.IdentityOf(p.group.Here.Env.Home)
}

// Reach returns an error unless the machine has an ompkit that answers.
func (p *Peer) Reach() error { return p.greet(p.group.ctx, p.connection()) }

// taker is given each answer, and reports whether it wants more.
type taker func(*protocol.Answer) bool

// ask puts a question whose first answer may take any time, as long as the machine shows signs of life.
func (p *Peer) ask(ctx context.Context, question protocol.Question, take taker) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return p.askOn(ctx, p.connection(), question, take)
}

func (p *Peer) askOn(ctx context.Context, connection *link.Client, question protocol.Question, take taker) error {
	// The greeting has come ahead of any answer, and so is only looked at for a banner.
	noteBanner := sync.OnceFunc(func() { _ = p.greet(ctx, connection) })
	return connection.Ask(ctx, question, func(answer *protocol.Answer) bool {
		noteBanner()
		return take(answer)
	})
}

// askPromptly is ask for a question that a machine in good order answers at once.
func (p *Peer) askPromptly(ctx context.Context, question protocol.Question, take taker) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	connection := p.connection()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	tooLate := time.AfterFunc(ssh.Patience, func() { giveUp(connection.Silence()) })
	defer tooLate.Stop()
	return p.askOn(ctx, connection, question, func(answer *protocol.Answer) bool {
		tooLate.Stop()
		return take(answer)
	})
}

// noteSkip passes on an answer that names a file which was left out.
func (p *Peer) noteSkip(answer *protocol.Answer) {
	if answer.Skip != nil {
		p.group.noteSkip(store.Skip{Path: p.Name + ":" + answer.Skip.Path, Reason: answer.Skip.Reason})
	}
}
