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

// OfferCommand and TakeCommand are the hidden first arguments for which the binary must call Offer and Take.
const (
	OfferCommand = "__offer"
	TakeCommand  = "__supervise"
)

// patience is how long a host has to start the supervisor. Some first start a shell and type into it.
const patience = time.Minute

// handover is what passes through the FIFO. It is encoded as a gob, since JSON would alter a path that is not UTF-8.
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
		Name:     host.WindowPrefix + j.Record.ID,
		Label:    host.Label(j.Record.Agent, cmp.Or(worktree, j.Command.Dir)),
		Dir:      j.Command.Dir,
		Worktree: worktree,
		Argv:     []string{self, TakeCommand, fifo},
	})
	j.update(func(r *records.Record) { r.HostHandle = records.Word(handle) })
	if err == nil {
		j.awaitSupervisor()
		if j.Record.PID == nil { // The host is slow, and this process is about to end.
			j.handClaimTo(offer.Pid)
		}
		return nil
	}
	// A record with a process shows that the window is there, in spite of the host's error.
	if j.Record.PID == nil {
		_ = offer.Kill()
		os.RemoveAll(dir)
		return j.fail(err)
	}
	return nil
}

// handClaimTo keeps the session from being resumed a second time while its job is on the way to the supervisor.
func (j *Job) handClaimTo(pid int) {
	_ = j.Claims.HandTo(pid, j.Claim) // A failure to store a claim was told when this one was taken.
}

// awaitSupervisor lets the record that is printed say "running", unless the host is slow.
func (j *Job) awaitSupervisor() {
	const worthWaiting = 2 * time.Second
	start := time.Now()
	for j.hasRecord() && j.Record.PID == nil && time.Since(start) < worthWaiting {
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
	offer.Dir = "/"
	offer.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdin, err := offer.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := offer.Start(); err != nil {
		return nil, err
	}
	encodeErr := gob.NewEncoder(stdin).Encode(handover{Job: *j, Environ: os.Environ()})
	closeErr := stdin.Close()
	if err := cmp.Or(encodeErr, closeErr); err != nil {
		_ = offer.Process.Kill()
		return nil, err
	}
	return offer.Process, nil
}

// Offer passes the job on stdin to whoever opens the FIFO, or records that nobody did.
func Offer(fifo string) error {
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	offered, err := decodeHandover(data)
	if err != nil {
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
	if err != nil {
		offered.Job.warn = func(error) {} // This process has no terminal, so there is nobody to tell.
		return offered.Job.fail(err)
	}
	return nil
}

func decodeHandover(data []byte) (handover, error) {
	var decoded handover
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&decoded)
	return decoded, err
}

// receive waits for the handover that Offer writes to the FIFO.
func receive(fifo string) (handover, error) {
	data, err := within(patience, func() ([]byte, error) { return os.ReadFile(fifo) })
	if err != nil {
		return handover{}, err
	}
	return decodeHandover(data)
}

// Take is the supervisor: it runs the job that is on offer, on this terminal.
func Take(fifo string, loadAgents func(environ.Env) (agent.Registry, error), warn func(error)) error {
	offered, err := receive(fifo)
	if err != nil {
		return exit.Errorf(exit.Failure, "the launch is no longer waiting: %s", files.Cause(err)).
			Hint("run code session launch again")
	}
	job := &offered.Job
	job.handClaimTo(os.Getpid())
	defer job.Claims.Release()
	window := host.Named(string(job.Record.Host))
	adoptEnvironment(offered.Environ, window)
	job.warn = warn
	env, err := environ.Current()
	if err != nil {
		return job.fail(err)
	}
	agents, err := loadAgents(env)
	if err != nil {
		return job.fail(err)
	}
	job.env = env
	job.agent = agents.Named(job.Record.Agent)
	job.update((*records.Record).Own)
	start := time.Now()
	err = job.runInteractive(os.Stdin)
	_, closesAtOnce := window.(host.Multiplexer)
	if closesAtOnce && failedEarly(err, start) {
		job.keepWindowOpen(err)
	}
	return err
}

// failedEarly reports whether an agent has failed soon after its start, and not because of a signal.
func failedEarly(err error, start time.Time) bool {
	const early = 30 * time.Second
	return err != nil && exit.From(err).Status < exit.Signalled(0) && time.Since(start) < early
}

// keepWindowOpen waits for Enter, since the window would otherwise close before anybody had read the failure.
func (j *Job) keepWindowOpen(failure error) {
	const message = "%s ended with status %d; Enter closes this window"
	j.warn(failure)
	j.warn(exit.Errorf(exit.OK, message, j.Record.Agent, exit.From(failure).Status))
	_, _ = bufio.NewReader(os.Stdin).ReadString('\n')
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
		var zero T
		return zero, errors.New("its other half never came")
	}
}
