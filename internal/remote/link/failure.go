package link

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ompkit/internal/remote/protocol"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/ssh"
)

// BannerHint says what to do about text that a machine prints ahead of ompkit's.
const BannerHint = "have the shell's start-up files there print only in an interactive shell"

// Failure is why a machine has given no answer, as opposed to an answer that is an error.
type Failure struct {
	cause *exit.Error
	// IsLasting says that to try again would not help. With a refused key, it could get the user locked out.
	IsLasting bool
}

func (f *Failure) Error() string { return f.cause.Error() }
func (f *Failure) Unwrap() error { return f.cause }

func (f *Failure) hint(format string, args ...any) *Failure {
	f.cause = f.cause.Hint(format, args...)
	return f
}

// FailureIn returns the Failure that an error is, or nil.
func FailureIn(err error) *Failure {
	failure, _ := errors.AsType[*Failure](err)
	return failure
}

// Silence returns the failure of a machine that has been waited for long enough.
func (c *Client) Silence() *Failure {
	if c.isLoggingIn.Load() && !c.hasGreeted() {
		const message = "its login shell has not got through its start-up files in %v"
		return c.passing(message, ssh.Patience).hint(protocol.SlowLoginHint)
	}
	return c.passing("no answer in %v", ssh.Patience)
}

// passing returns a failure after which it is worth trying again, and lasting one after which it is not.
func (c *Client) passing(format string, args ...any) *Failure {
	return &Failure{cause: exit.Errorf(exit.Failure, "%s: %s", c.name, fmt.Sprintf(format, args...))}
}

func (c *Client) lasting(format string, args ...any) *Failure {
	failure := c.passing(format, args...)
	failure.IsLasting = true
	return failure
}

func (c *Client) unreadable(what error) *Failure {
	return c.lasting("it has sent %v", what).hint("check that both machines have the same release of ompkit")
}

func (c *Client) checkGreeting() error {
	const maxRelease = 24
	release := printable.Clip(c.greeting.Release, maxRelease)
	switch {
	case c.greeting.Version < protocol.Version:
		return c.lasting("its ompkit %s is too old for this one", release).hint("update ompkit there")
	case c.greeting.Version > protocol.Version:
		return c.lasting("its ompkit %s is too new for this one", release).hint("update ompkit here")
	case c.greeting.Fault != nil:
		return &Failure{cause: exit.From(c.greeting.Fault.Of(c.name)), IsLasting: true}
	}
	return nil
}

// explain says why ssh has ended by itself. Only its last line counts, since a banner may come ahead of that.
func (c *Client) explain(status exit.Status, stderr string) *Failure {
	const sshFailed, notRunnable, notFound, maxReason = 255, 126, 127, 200
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	last := strings.TrimSpace(lines[len(lines)-1])
	login := "ssh " + printable.Shell(c.host.Destination)
	switch {
	case c.hasGreeted():
		return c.passing("the connection was lost")
	case status == sshFailed && strings.Contains(last, "Permission denied ("),
		status == sshFailed && strings.Contains(stderr, "Too many authentication failures"):
		return c.lasting("it has refused your key").
			hint("%s must need no password; try ssh-add, or ssh-copy-id", login)
	case status == sshFailed && strings.Contains(last, "Host key verification failed"):
		return c.lasting("its host key is not known, or has changed").hint("run %s once, and check the key", login)
	case status == notFound || status == notRunnable:
		return c.lasting("ompkit is not %s", cmp.Or(inDirectory(c.host.Bin), "on the PATH that ssh gives a command")).
			hint("install it there, or set bin under [machines.%s]", c.name)
	case status == exit.Usage && strings.Contains(stderr, "unknown flag: "+protocol.ServeFlag):
		return c.lasting("its ompkit is too old for this one").hint("update ompkit there")
	case status == sshFailed:
		return c.passing("%s", cmp.Or(printable.Clip(last, maxReason), "ssh has failed")).hint("try %s", login)
	}
	reason := cmp.Or(printable.Clip(last, maxReason), c.banner, fmt.Sprint("status ", status))
	return c.lasting("ompkit did not start: %s", reason).hint("try %s %s --version", login, protocol.Program)
}

func (c *Client) hasGreeted() bool {
	select {
	case <-c.greeted:
		return true
	default:
		return false
	}
}

func inDirectory(dir string) string {
	if dir == "" {
		return ""
	}
	return "in " + dir
}
