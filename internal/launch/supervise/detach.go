package supervise

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// A detached host starts a supervisor, which needs the job and the caller's environment: the
// host's own may be days old, and have other keys. Neither may be in a command line or a file.
// So a small process holds them, and offers them through a FIFO until the supervisor has come.

// The hidden first arguments with which the binary must call Offer and Take.
const (
	OfferCommand = "__offer"
	TakeCommand  = "__supervise"
)

// patience is how long a host has to start the supervisor. Some first start a shell and type into it.
const patience = time.Minute

type handover struct {
	Job     Job
	Environ []string
}

// detach has a host run the job, and returns once that has opened its window.
func (j *Job) detach(ctx context.Context, window host.Host, worktree string) error {
	self, err := os.Executable()
	if err != nil {
		return j.fail(err)
	}
	dir, err := os.MkdirTemp("", "code-")
	if err != nil {
		return j.fail(err)
	}
	fifo := filepath.Join(dir, "job")
	offer, err := j.startOffer(self, fifo)
	if err != nil {
		os.RemoveAll(dir)
		return j.fail(err)
	}
	handle, err := window.Open(ctx, host.Window{
		Name: host.WindowPrefix + j.Record.ID, Dir: j.Command.Dir, Worktree: worktree, Argv: []string{self, TakeCommand, fifo},
	})
	j.update(func(r *records.Record) { r.HostHandle = records.Word(handle) })
	if err == nil {
		j.awaitSupervisor()
	} else if j.Record.PID == nil { // or the window is there after all
		_ = offer.Kill()
		os.RemoveAll(dir)
		return j.fail(err)
	}
	return nil
}

// awaitSupervisor lets the record that is printed say "running", unless the host is slow.
func (j *Job) awaitSupervisor() {
	const worthWaiting = 2 * time.Second
	for start := time.Now(); j.hasRecord() && j.Record.PID == nil && time.Since(start) < worthWaiting; {
		time.Sleep(20 * time.Millisecond)
		if stored, err := j.Saved.Read(); err == nil {
			j.Record = stored
		}
	}
}

func (j *Job) startOffer(self, fifo string) (*os.Process, error) {
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		return nil, err
	}
	offer := exec.Command(self, OfferCommand, fifo)
	offer.Dir, offer.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	stdin, err := offer.StdinPipe()
	if err = cmp.Or(err, offer.Start()); err != nil {
		return nil, err
	}
	err = gob.NewEncoder(stdin).Encode(handover{*j, os.Environ()}) // JSON would mend a path that is not UTF-8
	return offer.Process, cmp.Or(err, stdin.Close())
}

// Offer passes the job on stdin to whoever opens the FIFO, or records that nobody did.
func Offer(fifo string) error {
	data, err := io.ReadAll(os.Stdin)
	var p handover
	if err = cmp.Or(err, gob.NewDecoder(bytes.NewReader(data)).Decode(&p)); err != nil {
		return err
	}
	defer os.Remove(filepath.Dir(fifo))
	defer os.Remove(fifo)
	_, err = within(patience, func() (int, error) {
		pipe, err := os.OpenFile(fifo, os.O_WRONLY, 0)
		if err != nil {
			return 0, err
		}
		defer pipe.Close()
		return pipe.Write(data)
	})
	if p.Job.warn = func(error) {}; err != nil { // there is nobody to tell
		return p.Job.fail(err)
	}
	return nil
}

// Take is the supervisor: it runs the job that is on offer, on this terminal.
func Take(fifo string, loadAgents func(environ.Env) (agent.Registry, error), warn func(error)) error {
	var p handover
	data, err := within(patience, func() ([]byte, error) { return os.ReadFile(fifo) })
	if err = cmp.Or(err, gob.NewDecoder(bytes.NewReader(data)).Decode(&p)); err != nil {
		return exit.Errorf(exit.Failure, "the launch is no longer waiting: %s", files.Cause(err)).Hint("run code session launch again")
	}
	window := host.Named(string(p.Job.Record.Host))
	adoptEnvironment(p.Environ, window)
	p.Job.warn = warn
	env, err := environ.Current()
	if err != nil {
		return p.Job.fail(err)
	}
	agents, err := loadAgents(env)
	if err != nil {
		return p.Job.fail(err)
	}
	p.Job.agent = agents.Named(p.Job.Record.Agent)
	p.Job.update((*records.Record).Own)
	start := time.Now()
	err = p.Job.runInteractive(env, os.Stdin)
	// The window would close with the reason in it, before anybody had looked.
	const early = 30 * time.Second
	_, closesAtOnce := window.(host.Multiplexer)
	if err != nil && closesAtOnce && exit.From(err).Status < exit.Signalled(0) && time.Since(start) < early {
		warn(err)
		warn(exit.Errorf(exit.OK, "%s ended with status %d; Enter closes this window", p.Job.Record.Agent, exit.From(err).Status))
		_, _ = bufio.NewReader(os.Stdin).ReadString('\n')
	}
	return err
}

// within gives up on a step that blocks, as opening a FIFO does until its other end is opened.
func within[T any](limit time.Duration, step func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = step()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-time.After(limit):
		return *new(T), errors.New("its other half never came")
	}
}
