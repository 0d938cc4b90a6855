// Package supervise runs a launch and keeps its record true.
package supervise

import (
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"

	"ompkit/internal/engine"
	"ompkit/internal/launch/records"
	"ompkit/internal/running/claims"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
)

// Job is a launch and its record. It can be handed to another process.
type Job struct {
	Command child.Command
	Record  records.Record
	Saved   records.Saved // zero if the record could not be written

	// Claim is held for as long as the agent runs, from when the session's ID is known.
	Claim  claims.Claim
	Claims claims.Store

	// Breadcrumbs are where an interactive OMP will name its session.
	Breadcrumbs []string

	// Warn reports a failure to keep the record, which never costs the launch.
	Warn func(error)
}

// Save writes the record for the first time.
func (j *Job) Save(stores records.Stores) {
	var err error
	if j.Saved, err = stores.Create(j.Record); err != nil {
		j.Warn(exit.Errorf(exit.OK, "this launch has no record: %v", err))
	}
}

// Update changes the record.
func (j *Job) Update(change func(*records.Record)) {
	if j.Saved == (records.Saved{}) {
		change(&j.Record)
	} else if err := j.Saved.Update(&j.Record, change); err != nil {
		j.Warn(exit.Errorf(exit.OK, "the record of this launch is out of date: %v", err))
	}
}

// Fail records that the launch never got as far as the agent, and so has no session.
func (j *Job) Fail(err error) error {
	j.Update(func(r *records.Record) {
		r.HostSessionID = ""
		r.End(int(exit.From(err).Status))
	})
	return err
}

// Interactive runs the agent on a terminal, to its end.
func (j *Job) Interactive(stdin *os.File) error {
	var learn func() string
	if j.Breadcrumbs != nil {
		learn = watchBreadcrumb(j.Breadcrumbs, stdin, string(j.Record.Root))
	}
	return j.run(child.Streams{In: stdin, Out: os.Stdout, Err: os.Stderr}, learn)
}

// Headless runs the agent to its end, with its output in the log if that can be kept, and otherwise on ours.
func (j *Job) Headless() error {
	streams := child.Streams{In: strings.NewReader(j.Command.Stdin), Out: os.Stdout, Err: os.Stderr}
	if j.Saved == (records.Saved{}) {
		return j.run(streams, nil)
	}
	log, err := j.Saved.CreateLog()
	if err != nil {
		j.Warn(exit.Errorf(exit.OK, "this launch has no log: %v", err))
		return j.run(streams, nil)
	}
	defer log.Close()
	j.Update(func(r *records.Record) { r.LogPath = records.Text(j.Saved.LogPath()) })
	// The file itself and no pipe, so that the agent can outlive this process.
	streams.Out, streams.Err = log, log
	return j.run(streams, func() string {
		const opening = 1 << 20
		output, _ := io.ReadAll(io.NewSectionReader(log, 0, opening))
		return engine.Named(j.Record.Agent).SessionID(string(output))
	})
}

// run runs the command, and meanwhile asks learn for the session's ID until it has one.
func (j *Job) run(streams child.Streams, learn func() string) error {
	// The child gets these too. Here they must not come between its end and the record of it.
	signals := process.EndingSignals()
	defer signal.Stop(signals)

	defer j.Claims.Release()
	var claiming sync.Mutex // The ID is learned in the background.
	claim := func(change func(*claims.Claim)) {
		claiming.Lock()
		defer claiming.Unlock()
		change(&j.Claim)
		if j.Claim.ID != "" {
			_ = j.Claims.Write(j.Claim) // The agent has the terminal by now, so there is nobody to tell.
		}
	}
	j.Claim.Add(os.Getpid())
	streams.Started = func(pid int) { claim(func(c *claims.Claim) { c.Add(pid) }) }

	learned := func() {}
	if learn != nil && j.Record.HostSessionID == "" {
		learned = poll(learn, func(id string) {
			claim(func(c *claims.Claim) { c.ID = id })
			j.Update(func(r *records.Record) { r.HostSessionID = records.Text(id) })
		})
	}
	status, err := child.Run(j.Command, streams)
	if learned(); err != nil {
		return j.Fail(err)
	}
	j.Update(func(r *records.Record) { r.End(int(status)) })
	return exit.Quietly(status)
}
