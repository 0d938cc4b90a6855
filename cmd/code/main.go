// Command code starts a coding agent's session, or finds one and resumes it where it belongs.
package main

import (
	"os"
	"slices"
	"strings"
	"time"

	"ompkit/internal/agent/all"
	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/cli/split"
	"ompkit/internal/cli/vscode"
	"ompkit/internal/launch"
	"ompkit/internal/launch/dials"
	"ompkit/internal/launch/host"
	"ompkit/internal/machine"
	"ompkit/internal/machine/local"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/remote"
	"ompkit/internal/remote/together"
	"ompkit/internal/session/filter"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/launcher"
	"ompkit/internal/ui/render"
)

func main() { cli.Main("code", commands) }

// command is one run of code.
type command struct {
	*cli.Program
	// order has the flags that describe a launch, and words has the rest of the launcher's command line.
	order launch.Order
	words split.Parts

	grep, onlyHost, sourceRoot              string
	new, demo, ignoreCase, all, print, last bool

	watch, count bool
	awaited      string
	timeout      time.Duration

	machines *remote.Group
	machine  *local.Machine
	live     *reading.Live
	// everywhere is live with the other machines that the screens show. It is nil if there are none.
	everywhere *together.Machine
	launcher   launcher.Launcher

	// terminal is nil if there is nobody to ask.
	terminal *os.File
	// stdinIsSpent says that rows or a prompt have been read from it.
	stdinIsSpent bool
}

// read reads the launcher's command line, unless that turns out to be VS Code's.
func (c *command) read(table *cli.Command, args []string) (err error) {
	var grammars arguments.Grammars
	if len(args) > 0 {
		grammars = all.Grammars()
	}
	line := split.Read(args, c.Program, table, grammars)
	if !c.Completing() && line.IsForVSCode() {
		if err := vscode.Exec(args); err != nil {
			return err
		}
	}
	switch {
	case line.Subcommand == split.Help:
		return c.Parse([]string{"--help"})
	case line.Subcommand != "" && table.Subcommand(line.Subcommand).Run != nil:
		return c.Usagef("%s comes first, ahead of its flags", line.Subcommand)
	case (line.Subcommand == split.Resume || line.Subcommand == split.Fork) && line.Others() == 1:
		c.Operands = complete.Sessions
	case line.Others() > 0:
		c.Operands = complete.Files
	}
	if err := c.Parse(line.Own()); err != nil {
		return err
	}
	if c.words, err = line.Parts(); err != nil {
		return err
	}
	c.order.Args = c.words.Forwarded
	c.order.Fork = line.Subcommand == split.Fork
	return c.checkCombination()
}

// checkCombination refuses flags that contradict each other.
func (c *command) checkCombination() error {
	resumes := c.words.Reference != ""
	switch {
	case c.demo && resumes:
		return c.Usagef("--demo opens the launcher, and takes no reference")
	case c.On != nil && (c.demo || !resumes && !c.words.OpensHistory):
		return c.Usagef("--on goes with history, resume or fork; code session launch starts a session elsewhere")
	case c.demo && c.Filter != filter.Filter{}:
		return c.Usagef("--demo shows all its samples, and takes no selector")
	case c.new && (c.words.OpensHistory || resumes || c.demo):
		return c.Usagef("--new starts a session at once, so it goes with no other way to choose one")
	case c.grep != "" && (!c.words.OpensHistory || resumes || c.demo):
		return c.Usagef("--grep narrows the history: code history --grep REGEXP")
	case c.ignoreCase && c.grep == "":
		return c.Usagef("-i is for --grep; the history's filter needs none")
	case c.words.Filter != "" && resumes:
		return c.Usagef("the words after history filter its list, and --resume REF opens none")
	case c.new && c.order.In != "":
		return c.Usagef("--in is for a session whose directory is gone; a new one starts in the current directory")
	case c.new && (c.order.As != "" || c.order.Without != nil):
		return c.Usagef("--as and --without are for a session that has a recipe, and --new starts another")
	case c.order.Agent != "" && resumes:
		return c.Usagef("--engine is for a new session; name the agent of this one as provider:ID")
	}
	return nil
}

func (c *command) run() error {
	if c.demo {
		return c.runDemo()
	}
	if err := c.open(); err != nil {
		return err
	}
	if c.words.Reference != "" {
		return c.runResume()
	}
	if err := c.takeOrder(); err != nil {
		return err
	}
	switch {
	case c.words.OpensHistory:
		return c.runHistory()
	case c.new || c.order.DryRun && c.terminal == nil:
		return c.launchAtOnce(c.launcher.Request)
	}
	return c.runGenerator()
}

// open reads the configuration and the remembered dials. It reads no session.
func (c *command) open() error {
	if err := c.openMachines(); err != nil {
		return err
	}
	c.order.Remembered, c.order.DialsFault = dials.Load(c.machine.Env)
	c.live = reading.NewLive(c.machine)
	c.setUpScreen(c.live, cli.View(c.machine))
	if !c.order.DryRun {
		c.launcher.Join = c.join
	}
	if shown := c.shownMachines(); shown != nil {
		c.everywhere = together.New(c.live, c.machines, shown)
		c.launcher.Everywhere = c.everywhere
		c.launcher.ResumeThere = c.resumeThere
	}
	return nil
}

func (c *command) openMachines() (err error) {
	if c.machines, err = c.OpenAll(); err == nil {
		c.machine = c.machines.Here
	}
	return err
}

// checkRoots refuses a selector that fits no root, unless it may be meant for another machine.
func (c *command) checkRoots() error {
	if c.machines.Selected != nil {
		return nil
	}
	return c.machine.Roots.Check()
}

func (c *command) setUpScreen(on machine.Machine, view render.View) {
	c.terminal = cli.OpenTerminal()
	c.launcher = launcher.Launcher{
		Machine: on, View: view, Colour: cli.ColourAllowed(), All: c.all, Filter: printable.Text(c.words.Filter),
	}
	if c.order.DryRun {
		c.launcher.Pretend = "dry run"
	}
}

// takeOrder makes the flags the request with which the launcher opens.
func (c *command) takeOrder() (err error) {
	c.order.Host = strings.ToLower(c.order.Host)
	if c.order.Host != "" && !slices.Contains(host.Names(), c.order.Host) {
		return c.Usagef("unknown host %q; the hosts are %s", c.order.Host, strings.Join(host.Names(), ", "))
	}
	order := c.order
	if !remote.SelectsHere(c.On) { // These name another machine's, and go there as they were typed.
		order.Preset = ""
		order.Vault = ""
	}
	c.launcher.Request, err = c.launcher.Machine.Planner().Request(order)
	return err
}
