package main

import (
	"errors"
	"os"
	"strings"

	"ompkit/internal/launch"
	"ompkit/internal/launch/dials"
	"ompkit/internal/remote"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/launcher"
)

func (c *command) runGenerator() error {
	if c.terminal == nil {
		return exit.Errorf(exit.Failure, "the launcher needs a terminal").
			Hint("--new starts a session at once, and --resume REF resumes one; omp-sessions lists them")
	}
	if c.order.DialsFault != nil {
		return c.order.DialsFault
	}
	// No dial can make a root trusted.
	if _, err := c.machine.Planner().Plan(c.launcher.Request); err != nil && exit.From(err).Status == exit.Untrusted {
		return err
	}
	return c.launchFrom(c.launcher.Generate)
}

func (c *command) runResume() error {
	// A preset or a vault that is not known here may be another machine's.
	orderFault := c.takeOrder()
	if orderFault != nil && c.machines.Selected == nil {
		return orderFault
	}
	ref, err := resolve.Parse(c.words.Reference)
	if err != nil {
		return err
	}
	lookup := remote.Lookup{Purpose: protocol.ToResume, Command: "code --resume", Here: c.resolveToResume}
	if c.order.Fork {
		lookup.Command = "code fork"
	}
	s, err := c.machines.Resolve(ref, lookup)
	switch {
	case err != nil:
		return err
	case s.Far != nil:
		r := launch.Request{Resume: &launch.Target{Row: s.FarRow()}, Fork: c.order.Fork}
		if err := r.TakeAs(c.order.As); err != nil {
			return err
		}
		return c.start(launch.Joining(c.resumeThere(r)))
	case orderFault != nil:
		return orderFault
	}
	c.WarnSkipped(c.machine.Resolver().Unreadable(ref))
	return c.resumeAtOnce(s, c.order.Host)
}

func (c *command) resolveToResume(ref resolve.Reference) (*session.Session, error) {
	resolver := c.machine.Resolver()
	resolver.Suggest = func(_ *session.Session, naming []string) string { return c.launcher.Request.Suggest(naming) }
	return resolver.Resolve(ref)
}

func (c *command) resumeAtOnce(s *session.Session, inHost string) error {
	r, err := c.machine.Planner().Resuming(c.order, c.launcher.Request, c.machine.Target(s))
	if err != nil {
		return err
	}
	r.Host = inHost
	return c.launchAtOnce(r)
}

func (c *command) launchAtOnce(r launch.Request) error {
	checked, err := c.checkAtOnce(r)
	if err != nil {
		return err
	}
	return c.start(checked)
}

// checkAtOnce opens no screen, unless there is something to ask and somebody to ask it.
func (c *command) checkAtOnce(r launch.Request) (launch.Checked, error) {
	planner := c.machine.Planner()
	if kept := planner.RememberedIn(c.order, r); kept != nil && !r.Bare {
		c.Say("as the launcher was left: %s", strings.Join(kept, ", "))
	}
	r.CannotAsk = c.terminal == nil
	checked, err := planner.CheckAtOnce(r)
	if stop, stopped := errors.AsType[*launch.Stop](err); stopped && c.terminal != nil {
		asking := c.launcher
		asking.Request = r
		launched, err := asking.Ask(c.terminal, stop)
		return launched.Checked, err
	}
	if err != nil {
		return checked, err
	}
	hasSetup := r.Recipe() != nil && !r.Recipe().IsPlain()
	if hasSetup {
		c.Say("%s", checked.Recipe.Since(r.Recipe()))
	}
	if checked.OwnModel() != "" && (!hasSetup || checked.Recipe.ModelInDoubt) {
		c.Say("with the model that its replies show: %s", checked.OwnModel())
	}
	if r.Resume == nil && r.Handoff == nil && checked.Root != nil && checked.Root.Why != "" {
		root := printable.Tilde(checked.Root.Dir, c.launcher.View.Home)
		c.Say("%s starts in %s (%s)", checked.Agent, root, checked.DescribeAccount())
	}
	return checked, nil
}

// launchFrom opens a screen, and starts what the user launches there.
func (c *command) launchFrom(open func(terminal *os.File) (launcher.Launched, error)) error {
	launched, err := open(c.terminal)
	c.warnSkipped()
	if err != nil {
		return err
	}
	if !c.order.DryRun && !launched.Joins {
		if err := dials.Remember(c.machine.Env, launched.Turned); err != nil {
			c.Say("the dials are not remembered: %v", err)
		}
	}
	return c.start(launched.Checked)
}
