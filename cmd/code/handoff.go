package main

import (
	"bytes"
	"context"
	"fmt"

	"ompkit/internal/launch"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/machine/local"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/handoff"
)

func (c *command) runHandoff() error {
	words := c.Flags.Args()
	ownWords := len(words)
	if at := c.Flags.ArgsLenAtDash(); at >= 0 {
		ownWords = at
	}
	switch {
	case ownWords != 1:
		return c.Usagef("handoff takes one REF, and the agent's own arguments after --")
	case c.order.Agent == "":
		return c.Usagef("handoff needs --engine, for the agent that is to carry on")
	}
	if len(words) > 1 {
		c.order.Args = arguments.Line{words[1:]}
	}
	if err := c.open(); err != nil {
		return err
	}
	c.order.Task.Prompt = handoff.Prompt
	if err := c.takeOrder(); err != nil {
		return err
	}
	r := c.launcher.Request
	r.Flags = append(r.Flags, c.handoffChoices()...)
	from, text, err := c.readForHandoff(words[0], r)
	if err != nil {
		return err
	}
	file := child.Overlay{Path: child.NewAttachmentPath(c.machine.Env), Content: bytes.TrimSpace(text.Markdown)}
	r.Handoff = &launch.Handoff{From: from, File: file}
	checked, err := c.checkAtOnce(r)
	if err != nil {
		return err
	}
	c.describeHandoff(from, text, checked)
	return c.start(checked)
}

// handoffChoices returns the flags that a suggested command has to repeat.
func (c *command) handoffChoices() []string {
	flags := []string{"--engine", c.order.Agent}
	if c.Selector.Profile != "" {
		flags = append(flags, "--profile", c.Selector.Profile)
	}
	if c.order.Host != "" {
		flags = append(flags, "--host", c.order.Host)
	}
	return flags
}

// readForHandoff finds a session in any account, since --profile names the one that is to receive it.
func (c *command) readForHandoff(word string, r launch.Request) (*launch.Target, handoff.Text, error) {
	ref, err := resolve.Parse(word)
	if err != nil {
		return nil, handoff.Text{}, err
	}
	everywhere, err := local.Open(c.machine.Env, roots.Selector{Root: c.sourceRoot})
	if err != nil {
		return nil, handoff.Text{}, err
	}
	r.Handoff = &launch.Handoff{}
	byFile := func(s *session.Session) []string { return []string{s.Path} }
	resolver := everywhere.Resolver()
	resolver.Suggest = func(s *session.Session, _ []string) string { return r.Suggest(byFile(s)) }
	s, err := resolver.Resolve(ref)
	if err != nil {
		return nil, handoff.Text{}, err
	}
	if s.Successor != nil && !r.Continued {
		moved := exit.Errorf(exit.Failure, "%s has been continued in %s", s.Ref(), s.Successor.Ref())
		return nil, handoff.Text{}, moved.Hint("hand that one over, or add --force for the conversation up to there")
	}
	from := everywhere.Target(s)
	from.Naming = byFile(s)
	text, err := handoff.Write(context.Background(), reading.NewReader(everywhere), s, c.machine.Env.Home)
	return &from, text, err
}

// describeHandoff says which account gets the conversation, and what does not go with it.
func (c *command) describeHandoff(from *launch.Target, text handoff.Text, checked launch.Checked) {
	account := "its usual account"
	if checked.Root != nil {
		account = printable.Tilde(checked.Root.Dir, c.launcher.View.Home) + " (" + checked.DescribeAccount() + ")"
	}
	if tuning := checked.Recipe.Tuning; tuning != nil {
		account += ", vault " + tuning.Vault
	}
	extent := "all of " + from.Ref()
	if text.IsCut {
		extent = fmt.Sprintf("%s, cut to %d KiB,", from.Ref(), handoff.MaxSize>>10)
	}
	c.Say("%s goes to %s in %s", extent, checked.Agent, account)
	if from.Agent != checked.Agent && from.Recipe.Recipe != nil && len(from.Recipe.Flags) > 0 {
		flags := &recipe.Recipe{Flags: from.Recipe.Flags}
		c.Say("%s's own flags do not go with it: %s", from.Agent, flags)
	}
}
