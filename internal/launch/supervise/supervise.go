// Package supervise runs a launch that has been checked. It holds the session's
// claim and keeps the launch's record true for as long as the agent runs.
package supervise

import (
	"cmp"
	"context"
	"os"

	"ompkit/internal/agent"
	"ompkit/internal/launch"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/launch/records"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/repo"
)

// Supervisor starts the launches of one run of code.
type Supervisor struct {
	Planner *launch.Planner
	// Place returns the checkout around a directory, and Stores where the records of a repository go.
	// Without Stores, a launch gets no record.
	Place  func(dir string) *repo.Place
	Stores func(repository string) records.Stores
	// Stdin is what an interactive agent is to read.
	Stdin *os.File
	// Say prints a message, or a failure that does not stop the launch.
	Say func(error)
}

// Start is the one way in which an agent is launched. It returns the launch's record
// unless the agent has had this terminal, and the agent's exit status as an error.
func (s Supervisor) Start(checked launch.Checked) (*records.Record, error) {
	if checked.Joins {
		return nil, s.join(checked.Command)
	}
	claim, err := s.Planner.Claim(checked, s.Say)
	if err != nil {
		return nil, err
	}
	job := s.newJob(checked, claim)
	defer job.Claims.Release()
	s.Remember(checked, claim.Key)

	place := s.Place(checked.Dir)
	window := host.Named(checked.Host)
	if window == nil {
		job.Record.Own()
	}
	if s.Stores != nil {
		job.save(s.Stores(place.Repo))
	}

	switch {
	case checked.Host == "":
		s.sayWayBack(job)
		err = job.runHeadless()
		if err != nil && job.Record.LogPath != "" {
			s.sayf("%s failed; its output is in %s", checked.Agent, job.Record.LogPath)
		}
	case checked.IsBackgroundJob():
		err = job.runInBackground(job.agent.(agent.Backgrounder))
	case window != nil:
		if err := job.detach(context.Background(), window, place.Worktree); err != nil {
			return nil, err
		}
		s.sayWayBack(job)
	default:
		return nil, job.runInteractive(s.Stdin)
	}
	return &job.Record, err
}

// join runs a command that leads to what is there already, and so gets no record of its own.
func (s Supervisor) join(command child.Command) error {
	status, err := child.Run(command, child.Streams{In: s.Stdin, Out: os.Stdout, Err: os.Stderr})
	return cmp.Or(err, exit.Quietly(status))
}

func (s Supervisor) newJob(checked launch.Checked, claim claims.Claim) *Job {
	job := &Job{
		Command:  checked.Command,
		Account:  checked.Account,
		Record:   records.New(checked.Agent, checked.Host, checked.Dir),
		Claim:    claim,
		Claims:   claims.StoreOf(s.Planner.Env),
		Root:     checked.Root,
		Parent:   checked.Parent,
		Clue:     checked.Clue,
		Recipe:   checked.Recipe,
		Restores: checked.Restores(),
		env:      s.Planner.Env,
		agent:    s.Planner.Agents.Named(checked.Agent),
		warn:     s.Say,
	}
	if checked.Reopens != nil {
		job.Before = job.before(checked.Reopens)
	}
	job.Record.HostSessionID = records.Word(checked.SessionID)
	job.Record.Workflow = records.Text(checked.Workflow)
	job.Record.Root = records.Text(claim.Root)
	return job
}

// Remember stores what outlasts a launch. It is called before the agent
// runs, since the session is there even if code does not live to see it end.
func (s Supervisor) Remember(checked launch.Checked, key session.Key) {
	env := s.Planner.Env
	child.RemoveAbandonedAttachments(env)
	// A new session that is given an old one's ID is refused by its agent, and must not take that one's recipe.
	isTaken := checked.Reopens == nil && recipe.StoreOf(env).Find(key).Path != ""
	if key.Root != "" && key.ID != "" && !isTaken {
		if err := bind(env, checked.Recipe, key); err != nil {
			s.Say(err)
		}
	}
	if checked.Root != nil && s.Stores != nil {
		if err := s.Planner.Roots.Remember(env, checked.Root); err != nil {
			s.sayf("%s will not be listed without its flag or variable: %v", checked.Root.Dir, err)
		}
	}
	for _, given := range checked.Consents {
		if err := given.Remember(env); err != nil {
			s.sayf("you will be asked again: %v", err)
		}
	}
}

func (s Supervisor) sayWayBack(job *Job) {
	if job.hasRecord() {
		s.sayf("launched %s; code session attach %s leads to it", job.Record.Agent, job.Record.ID)
	}
}

func (s Supervisor) sayf(format string, args ...any) { s.Say(exit.Errorf(exit.OK, format, args...)) }
