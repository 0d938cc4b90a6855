package main

import (
	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/conversation"
	"ompkit/internal/conversation/search"
	"ompkit/internal/conversation/tail"
	"ompkit/internal/machine/local"
)

const usage = `Usage: omp-tail [OPTIONS] [SELECTORS] [REF]
       omp-tail --grep REGEXP [-i] [-l] [SELECTORS] [REF]
       omp-tail --check-adapter FILE

Prints a session's conversation and then follows it, without touching the agent
or its files. REF is [provider:]ID, 4 or more of its first or last characters,
or the path of the session's file. Without REF, a row on stdin names the
session; with --no-follow, any number of rows do. --grep searches those
sessions instead, or all if none is named.

      --no-follow           stop at the end; -f, to follow, is the default
  -n, --last N              start with the last N events, if there is no cursor
      --after CURSOR        start with the event after the one with this cursor
      --cursor-file FILE    start after the cursor in FILE, and keep it current
      --skip-damaged        mark a damaged record and go on, instead of stopping
  -u, --unfold              show tools, thoughts and statuses in full
      --poll DURATION       how often to look without being notified (1s)
      --no-notify           only poll
      --grep REGEXP         print the events whose text matches
  -i, --ignore-case         with --grep: in either letter case
  -l, --list                with --grep: print the sessions' rows instead
      --check-adapter FILE  run an adapter's examples
      --format FORMAT       text or json
  -h, --help                print this
      --version             print the version

` + cli.SelectorUsage + `
Exit status: 1 no such session or match, 2 usage or adapter, 3 ambiguous,
4 untrusted, 5 the session's file changed or is damaged.

Examples:
  omp-tail claude:7e77a3b19
  omp-sessions --here -n 1 | omp-tail -n 20
  omp-sessions --here | omp-tail --grep 'rate limit' -i
  omp-tail --no-follow --unfold --format text 7e77a3b19 | less
  omp-tail --cursor-file seen 7e77a3b19 | jq -r 'select(.kind == "error").text'
`

// command is one run of omp-tail.
type command struct {
	*cli.Program
	options     conversation.Options
	cursorPath  string
	adapterFile string
	unfold      bool
	pattern     *search.Pattern // nil unless it is to search
	listOnly    bool

	kit        *local.Machine
	reader     conversation.Reader
	cursorFile *cursorFile
	printed    bool // a session's heading, so the next needs a gap
}

func parse(p *cli.Program, args []string) (*command, error) {
	c := &command{Program: p}
	var after, grep string
	p.SelectorFlags()
	p.Operands, p.Values["cursor-file"], p.Values["check-adapter"] = complete.Sessions, complete.Files, complete.Files
	p.StringFlag(&after, "after")
	p.StringFlag(&c.cursorPath, "cursor-file")
	p.StringFlag(&c.adapterFile, "check-adapter")
	p.Flags.BoolVar(&c.options.SkipDamaged, "skip-damaged", false, "")
	p.Flags.BoolVar(&c.options.NoNotify, "no-notify", false, "")
	p.Flags.DurationVar(&c.options.Poll, "poll", tail.DefaultPoll, "")
	p.Flags.BoolVarP(&c.unfold, "unfold", "u", false, "")
	p.StringFlag(&grep, "grep")
	p.Flags.BoolVarP(&c.listOnly, "list", "l", false, "")
	ignoreCase := p.Flags.BoolP("ignore-case", "i", false, "")
	noFollow := p.Flags.Bool("no-follow", false, "")
	p.Flags.BoolP("follow", "f", true, "") // for the fingers of those who know tail
	last := p.Flags.IntP("last", "n", 0, "")
	if err := p.Parse(args, usage); err != nil {
		return nil, err
	}
	if c.options.Follow = !*noFollow; p.Flags.Changed("last") {
		c.options.Last = last
	}

	switch {
	case c.adapterFile != "" && (p.Flags.NFlag() > 1 || p.Flags.NArg() > 0):
		return nil, p.Usagef("--check-adapter takes one file, and nothing else")
	case c.adapterFile != "":
	case *last < 0:
		return nil, p.Usagef("-n must not be negative")
	case c.options.Poll <= 0:
		return nil, p.Usagef("--poll must be more than 0")
	case after != "" && c.cursorPath != "":
		return nil, p.Usagef("--after and --cursor-file both say where to start; give one")
	case p.Flags.NArg() > 1:
		return nil, p.Usagef("more than one reference; with --no-follow, pipe them in, one to a line")
	case grep == "" && (c.listOnly || *ignoreCase):
		return nil, p.Usagef("-i and -l are for --grep")
	case grep != "" && (c.options.Last != nil || after != "" || c.cursorPath != "" || p.Flags.Changed("follow")):
		return nil, p.Usagef("--grep reads whole sessions and stops, so it takes no -n, -f or cursor")
	case grep != "":
		var err error
		c.pattern, err = search.Compile(grep, *ignoreCase)
		return c, err
	case p.Flags.NArg() == 0 && !cli.StdinIsPiped():
		return nil, p.Usagef("no reference, and nothing on stdin")
	case after != "":
		var err error
		if c.options.After, err = tail.ParseCursor(after); err != nil {
			return nil, p.Usagef("the value of --after is %v", err)
		}
	}
	return c, nil
}

func (c *command) hasCursor() bool { return c.options.After != nil || c.cursorFile != nil }
