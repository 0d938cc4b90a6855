package main

import (
	"cmp"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/launch/restore"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/process"
	"ompkit/internal/ui/checklist"
)

func (c *command) runRestore() error {
	if c.Flags.NArg() > 0 {
		return c.Usagef("restore takes no argument; code --resume REF --host tmux reopens one session")
	}
	if err := c.open(); err != nil {
		return err
	}
	if err := c.machine.Roots.Check(); err != nil {
		return err
	}
	c.order.Host = host.Tmux
	if err := c.takeOrder(); err != nil {
		return err
	}
	if c.all {
		c.terminal = nil // With nobody to ask, a stop only costs its own session.
	}
	survey := c.machine.ToRestore()
	marks, err := c.chooseToRestore(survey.Offers)
	if err != nil {
		return err
	}
	if !c.order.DryRun {
		// The choice can take long, and another restore may have opened some of the sessions meanwhile.
		unlock, err := restore.NotesOf(c.machine.Env).Lock()
		if err != nil {
			return err
		}
		defer unlock()
		if c.machine, err = c.machine.Reopen(); err != nil {
			return err
		}
		survey = c.machine.ToRestore()
		survey.Tidy()
	}
	for _, lost := range survey.Lost {
		dir := printable.Tilde(lost.Cwd, c.launcher.View.Home)
		c.Say("cannot restore the launch %s, of %s in %s: %s", lost.Launch, lost.Agent, dir, lost.Why)
	}
	if len(survey.Offers) == 0 {
		c.Say("%s", strings.TrimSpace("nothing to restore "+c.machine.Narrowed()))
	}
	return c.restoreMarked(survey, marks)
}

// chooseToRestore returns what is to become of each session, by its path.
func (c *command) chooseToRestore(offers []*restore.Offer) (map[string]checklist.Mark, error) {
	list := checklist.Checklist{Render: c.launcher.View, Colour: c.launcher.Colour, Pretend: c.launcher.Pretend}
	for _, offer := range offers {
		list.Rows = append(list.Rows, c.machine.Row(offer.Session))
	}
	chosen := make([]checklist.Mark, len(offers))
	switch {
	case len(offers) == 0, c.all, c.order.DryRun && c.terminal == nil:
	case c.terminal == nil:
		const message = "%s can be restored, and the choice needs a terminal"
		return nil, exit.Errorf(exit.Failure, message, printable.Count(len(offers), "session")).
			Hint("--all reopens them all, and --dry-run shows them")
	default:
		var err error
		if chosen, err = list.Show(c.terminal); err != nil {
			return nil, err
		}
	}
	marks := map[string]checklist.Mark{}
	for i, offer := range offers {
		marks[offer.Path] = chosen[i]
	}
	return marks, nil
}

// restoreMarked goes on past a session that cannot be reopened, which stays on offer. It stops at a signal.
func (c *command) restoreMarked(survey *restore.Survey, marks map[string]checklist.Mark) error {
	// An error cannot tell of a signal, since a question that the user cancels has the status of SIGINT too.
	signals := process.EndingSignals()
	defer signal.Stop(signals)
	var started []records.Record
	var failure error
	for _, offer := range survey.Offers {
		mark, wasShown := marks[offer.Path]
		if !wasShown || mark == checklist.Unticked {
			continue
		}
		var err error
		if mark == checklist.Ticked {
			var record *records.Record
			if record, err = c.reopen(offer); record != nil {
				started = append(started, *record)
			}
		}
		if err == nil && !c.order.DryRun {
			err = survey.Dismiss(offer)
		}
		if len(signals) > 0 {
			c.Report(err)
			sig := <-signals
			failure = exit.Quietly(exit.Signalled(sig.(syscall.Signal)))
			break
		}
		if err != nil {
			c.Report(err)
			c.Say("%s was not reopened, and stays on offer", offer.Ref())
			failure = exit.Quietly(exit.Failure)
		}
	}
	if started == nil {
		return failure
	}
	return cmp.Or(c.printStarted(started...), failure)
}

func (c *command) reopen(offer *restore.Offer) (*records.Record, error) {
	planner := c.machine.Planner()
	planner.Renew()
	c.launcher.Machine = reading.NewLive(c.machine)
	r := c.launcher.Request
	r.Resume = new(c.machine.Target(offer.Session))
	r.Restores = true
	r.Running = offer.InDaemon
	r.Flags = append(slices.Clone(r.Flags), "--host", r.Host)
	checked, err := c.checkAtOnce(r)
	if err != nil {
		return nil, err
	}
	return c.startQuietly(checked)
}
