package main

import (
	"cmp"
	"slices"

	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/conversation"
	"ompkit/internal/conversation/search"
	"ompkit/internal/machine/local"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/remote"
	"ompkit/internal/remote/protocol"
)

const markdown = "markdown"

// command is one run of omp-tail.
type command struct {
	*cli.Program
	options     conversation.Options
	cursorPath  string
	adapterFile string
	unfold      bool
	pattern     *search.Pattern // It is nil unless this run has --grep.
	touched     string
	listOnly    bool
	stats       bool
	subagents   bool

	after, grep          string
	last                 int
	noFollow, ignoreCase bool

	machines      *remote.Group
	machine       *local.Machine
	reader        conversation.Reader
	cursorFile    *cursorFile
	printed       bool // A session's heading has been printed, so the next needs a gap.
	missedMachine bool // A machine that was to be searched has not answered.
	saidWhyNone   bool // A message has said that the selectors keep no session.
}

func commands(p *cli.Program) *cli.Command {
	c := &command{Program: p}
	p.OfferFormat(markdown)
	return &cli.Command{
		Synopsis: []string{
			"omp-tail [OPTIONS] [SELECTORS] [REF]",
			"omp-tail --grep REGEXP [-i] [-l] [SELECTORS] [REF]",
			"omp-tail --touched PATH [-l] [SELECTORS] [REF]",
			"omp-tail --stats [SELECTORS] [REF]",
			"omp-tail --check-adapter FILE",
		},
		About: `Prints a session's conversation and then follows it, without touching the agent
or its files. REF is [provider:]ID, 4 or more of its first or last characters,
or the path of the session's file. Without REF, a row on stdin names the
session; with --no-follow, any number of rows do. --grep and --touched search
those sessions instead, and --stats counts them, or all if none is named.`,
		Flags: slices.Concat(c.flags(), p.SelectorFlags(), p.MachineFlag()),
		Notes: `Exit status: 1 no such session or match, 2 usage or adapter, 3 ambiguous,
4 untrusted, 5 the session's file changed or is damaged.`,
		Examples: []string{
			"omp-tail claude:7e77a3b19",
			"omp-sessions --here -n 1 | omp-tail -n 20",
			"omp-tail --grep 'rate limit' -i --here --since 1w",
			"omp-tail --touched src/cart.go -l",
			"omp-tail --format markdown 7e77a3b19 >session.md",
			"omp-tail --no-follow --unfold --format text 7e77a3b19 | less",
			`omp-tail --cursor-file seen 7e77a3b19 | jq -r 'select(.kind == "error").text'`,
		},
		Operands: complete.Sessions,
		Run:      c.run,
		Subcommands: []*cli.Command{
			{Name: protocol.ServeFlag, Internal: serveAnother},
			{Name: protocol.CodeFlag, Internal: runCode},
		},
	}
}

func (c *command) flags() []cli.Flag {
	return []cli.Flag{
		{Name: "no-follow", Help: "stop at the end", Into: cli.Switch(&c.noFollow)},
		{Name: "follow", Short: "f", Help: "go on at the end, which is the default", Into: cli.Switch(new(bool))},
		{
			Name: "last", Short: "n", Value: "N", Help: "start with the last N events, if there is no cursor",
			Into: cli.Int(&c.last),
		},
		{
			Name: "after", Value: "CURSOR", Help: "start with the event after the one with this cursor",
			Into: cli.Text(&c.after),
		},
		{
			Name: "cursor-file", Value: "FILE", Help: "start after the cursor in FILE, and keep it current",
			Into: cli.Text(&c.cursorPath), Complete: complete.Files,
		},
		{
			Name: "skip-damaged", Help: "mark a damaged record and go on, instead of stopping",
			Into: cli.Switch(&c.options.SkipDamaged),
		},
		{Name: "unfold", Short: "u", Help: "show tools, thoughts and statuses in full", Into: cli.Switch(&c.unfold)},
		{
			Name: "poll", Value: "DURATION", Help: "how often to look without being notified (1s)",
			Into: cli.Duration(&c.options.Poll, conversation.DefaultPoll),
		},
		{Name: "no-notify", Help: "only poll", Into: cli.Switch(&c.options.NoNotify)},
		{Name: "subagents", Help: "take in the session's sub-agents", Into: cli.Switch(&c.subagents)},
		{Name: "stats", Help: "print what each session did and used", Into: cli.Switch(&c.stats)},
		{
			Name: "touched", Value: "PATH", Help: "print the edits to this file, or below this directory",
			Into: cli.Text(&c.touched), Complete: complete.Files,
		},
		{Name: "grep", Value: "REGEXP", Help: "print the events whose text matches", Into: cli.Text(&c.grep)},
		{Name: "ignore-case", Short: "i", Help: "with --grep: in either letter case", Into: cli.Switch(&c.ignoreCase)},
		{
			Name: "list", Short: "l", Help: "with --grep or --touched: print the sessions' rows instead",
			Into: cli.Switch(&c.listOnly),
		},
		{
			Name: "check-adapter", Value: "FILE", Help: "run an adapter's examples",
			Into: cli.Text(&c.adapterFile), Complete: complete.Files,
		},
	}
}

// settleFlags refuses flags that contradict each other, and reads the pattern or the cursor.
func (c *command) settleFlags() (err error) {
	c.options.Follow = !c.noFollow && c.Format() != markdown
	if c.Flags.Changed("last") {
		c.options.Last = &c.last
	}
	if c.adapterFile != "" {
		if c.Flags.NFlag() > 1 || c.Flags.NArg() > 0 {
			return c.Usagef("--check-adapter takes one file, and nothing else")
		}
		return nil
	}
	if err := cmp.Or(c.checkPlace(), c.checkSurvey()); err != nil {
		return err
	}
	switch {
	case c.grep != "":
		c.pattern, err = search.Compile(c.grep, c.ignoreCase)
		return err
	case c.survey() == "" && c.Flags.NArg() == 0 && !cli.StdinIsPiped():
		return c.Usagef("no reference, and nothing on stdin")
	case c.after != "":
		if c.options.After, err = reading.ParseCursor(c.after); err != nil {
			return c.Usagef("the value of --after is %v", err)
		}
	}
	return nil
}

// checkPlace checks the flags that say which session to read, and from where.
func (c *command) checkPlace() error {
	switch {
	case c.last < 0:
		return c.Usagef("-n must not be negative")
	case c.options.Poll <= 0:
		return c.Usagef("--poll must be more than 0")
	case c.after != "" && c.cursorPath != "":
		return c.Usagef("--after and --cursor-file both say where to start; give one")
	case c.subagents && (c.after != "" || c.cursorPath != ""):
		return c.Usagef("a cursor belongs to one session, so --subagents takes none; name the sub-agent instead")
	case c.Format() == markdown && (c.Flags.Changed("follow") || c.cursorPath != ""):
		return c.Usagef("a document is written once and has an end, so --format markdown takes no -f or --cursor-file")
	case c.Flags.NArg() > 1:
		return c.Usagef("more than one reference; with --no-follow, pipe them in, one to a line")
	}
	return nil
}

// surveys returns those of the flags that go through whole sessions which were given.
func (c *command) surveys() []string {
	isAbsent := func(name string) bool { return !c.Flags.Changed(name) }
	return slices.DeleteFunc([]string{"grep", "touched", "stats"}, isAbsent)
}

// survey returns the first of those flags, or "".
func (c *command) survey() string { return cmp.Or(c.surveys()...) }

// checkSurvey checks the flags that go through whole sessions, and those that go with them.
func (c *command) checkSurvey() error {
	saysWhere := c.options.Last != nil || c.after != "" || c.cursorPath != "" || c.Flags.Changed("follow")
	switch {
	case len(c.surveys()) > 1:
		return c.Usagef("--%s and --%s do different things; give one", c.surveys()[0], c.surveys()[1])
	case c.ignoreCase && c.grep == "":
		return c.Usagef("-i is for --grep")
	case c.listOnly && c.grep == "" && c.touched == "":
		return c.Usagef("-l is for --grep and --touched")
	case c.survey() != "" && saysWhere:
		return c.Usagef("--%s reads whole sessions and stops, so it takes no -n, -f or cursor", c.survey())
	case c.Format() == markdown && (c.stats || c.listOnly):
		return c.Usagef("--format markdown is for a conversation, and not for --stats or -l")
	}
	return nil
}

func (c *command) hasCursor() bool { return c.options.After != nil || c.cursorFile != nil }
