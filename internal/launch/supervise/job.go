package supervise

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/mattn/go-isatty"

	"ompkit/internal/agent"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/launch/records"
	"ompkit/internal/roots"
	"ompkit/internal/running/claims"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
)

// Job is a launch and its record. Its exported fields can be handed to another process.
type Job struct {
	Command child.Command
	Account roots.Account
	Record  records.Record
	// Saved is zero if the record could not be written.
	Saved records.Saved

	// Claim is held for as long as the agent runs, from when the session's ID is known.
	Claim  claims.Claim
	Claims claims.Store

	// Root is nil for an agent without a store. Parent and Clue are the plan's.
	Root   *roots.Root
	Parent string
	Clue   agent.Clue
	// Recipe, unless it is nil, is stored for each session that the agent is proven to go on to.
	Recipe *recipe.Recipe
	// Before is nil unless the launch resumes a session.
	Before *Before
	// Restores says that the session stays on offer if the agent fails to start, as it may so soon after a boot.
	Restores bool

	env environ.Env
	// agent is nil for the sandbox.
	agent agent.Agent
	// warn reports a failure to keep the record, which never costs the launch.
	warn func(error)
}

func (j *Job) hasRecord() bool { return j.Saved != records.Saved{} }

// save writes the record for the first time.
func (j *Job) save(stores records.Stores) {
	var err error
	if j.Saved, err = stores.Create(j.Record); err != nil {
		j.warn(exit.Errorf(exit.OK, "this launch has no record: %v", err))
	}
}

// update changes the record.
func (j *Job) update(change func(*records.Record)) {
	if !j.hasRecord() {
		change(&j.Record)
		return
	}
	if err := j.Saved.Update(&j.Record, change); err != nil {
		j.warn(exit.Errorf(exit.OK, "the record of this launch is out of date: %v", err))
	}
}

// fail records that the launch never got as far as the agent, and so has no session.
func (j *Job) fail(err error) error {
	j.takeBackRecipe()
	j.update(func(r *records.Record) {
		r.HostSessionID = ""
		r.End(int(exit.From(err).Status))
	})
	return err
}

// runInteractive runs the agent on a terminal, to its end.
func (j *Job) runInteractive(stdin *os.File) error {
	var learn func() string
	if identifier, tellsID := j.agent.(agent.Identifier); tellsID {
		learn = identifier.WatchID(j.env, j.Account, string(j.Record.Root), stdin)
	}
	if j.Clue != (agent.Clue{}) {
		learn = j.agent.WatchClue(j.Clue)
	}
	return j.run(child.Streams{In: stdin, Out: os.Stdout, Err: os.Stderr}, learn, stdin)
}

// runHeadless runs the agent to its end, with its output in the log if that can be kept, and otherwise on ours.
func (j *Job) runHeadless() error {
	streams := child.Streams{In: strings.NewReader(j.Command.Stdin), Out: os.Stdout, Err: os.Stderr}
	if !j.hasRecord() {
		return j.run(streams, nil, nil)
	}
	log, err := j.Saved.CreateLog()
	if err != nil {
		j.warn(exit.Errorf(exit.OK, "this launch has no log: %v", err))
		return j.run(streams, nil, nil)
	}
	defer log.Close()
	j.update(func(r *records.Record) { r.LogPath = records.Text(j.Saved.LogPath()) })
	// The agent gets the file itself and no pipe, so that it can outlive this process.
	streams.Out = log
	streams.Err = log
	return j.run(streams, func() string {
		const opening = 1 << 20
		output, _ := io.ReadAll(io.NewSectionReader(log, 0, opening))
		return agent.HeadlessID(j.agent, string(output))
	}, nil)
}

// runInBackground returns once the agent's daemon has the session. Nothing of ours
// sees that end, so the record is left with neither an end nor a process.
func (j *Job) runInBackground(jobs agent.Backgrounder) error {
	var output bytes.Buffer
	status, err := child.Run(j.Command, child.Streams{Out: io.MultiWriter(&output, os.Stderr), Err: os.Stderr})
	if err != nil || status != exit.OK {
		return j.fail(cmp.Or(err, exit.Quietly(status)))
	}
	jobID, sessionID := jobs.ReadJob(string(j.Record.Root), output.String())
	j.update(func(r *records.Record) {
		r.PID = nil
		r.PIDStart = ""
		r.HostHandle = records.Word(jobID)
		r.HostSessionID = records.Word(sessionID)
	})
	if err := j.bindIfNew(string(j.Record.HostSessionID)); err != nil {
		j.warn(err)
	}
	return nil
}

// run runs the command, and meanwhile asks learn for the session's ID until it has one. It also
// follows an interactive agent, which has a stdin, from one session to the next.
func (j *Job) run(streams child.Streams, learn func() string, stdin *os.File) error {
	// The child gets these signals too. They are caught here so that none ends this process before it records the end.
	signals := process.EndingSignals()
	defer signal.Stop(signals)

	defer j.Claims.Release()
	hadTerminal := stdin != nil && isatty.IsTerminal(stdin.Fd())
	current := j.newPresence(hadTerminal)
	finishLearning := func() {}
	if learn != nil && j.Record.HostSessionID == "" {
		finishLearning = poll(learn, current.learn)
	}
	finishFollowing := func() {}
	streams.Started = func(pid int) {
		current.started(pid)
		if stdin != nil {
			finishFollowing = j.follow(pid, current.switchTo)
		}
	}
	start := time.Now()
	status, err := child.Run(j.Command, streams)
	finishLearning()
	finishFollowing()

	// A terminal that has gone away is none any more.
	wasCutOff := hadTerminal && !isatty.IsTerminal(stdin.Fd()) || wasToldToEnd(signals)
	wasRejected := failedEarly(cmp.Or(err, exit.Quietly(status)), start)
	current.end(wasCutOff && err == nil || j.Restores && wasRejected)
	if err != nil {
		return j.fail(err)
	}
	if wasRejected && !wasCutOff {
		j.takeBackRecipe()
	}
	j.update(func(r *records.Record) { r.End(int(status)) })
	return exit.Quietly(status)
}

// wasToldToEnd reports whether this process has had the signal of a hang-up or a shutdown, as opposed to a key's.
func wasToldToEnd(signals chan os.Signal) bool {
	for len(signals) > 0 {
		if sig := <-signals; sig == syscall.SIGHUP || sig == syscall.SIGTERM {
			return true
		}
	}
	return false
}
