package main

import (
	"cmp"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/agent/omp"
	"ompkit/internal/cli"
	"ompkit/internal/config"
	"ompkit/internal/dials"
	"ompkit/internal/launcher"
	"ompkit/internal/preflight"
	"ompkit/internal/render"
	"ompkit/internal/resolve"
)

// open reads the configuration and the remembered dials. It reads no session.
func (c *command) open() error {
	if err := c.openKit(); err != nil {
		return err
	}
	return c.setUp()
}

func (c *command) openKit() (err error) {
	c.kit, err = c.Open()
	return err
}

func (c *command) setUp() (err error) {
	env := c.kit.Env
	c.launcher = launcher.Launcher{
		Preflight: preflight.New(c.kit), View: c.kit.View(), List: c.list, Events: c.events,
		Remember: func(change func(dials.Dials) dials.Dials) error { return dials.Remember(env, change) },
	}
	if c.remembered, err = dials.Load(env); err != nil {
		c.launcher.Notice = err.Error()
	}
	return c.applyFlags()
}

// applyFlags completes the launcher. A flag turns a dial for this run only.
func (c *command) applyFlags() error {
	l, d := &c.launcher, c.remembered
	cfg := l.Preflight.Kit.Config
	if c.preset != "" {
		d.Preset = config.Spelling(cfg.PresetNames(), c.preset)
		if _, err := cfg.Preset(d.Preset); err != nil {
			return err
		}
		// The remembered model and level would beat the preset's.
		d = d.WithChoice(omp.Name, agent.Choice{})
	}
	if c.vault != "" {
		d.Vault = config.Spelling(cfg.VaultNames(), c.vault)
		if _, err := cfg.Vault(d.Vault); err != nil {
			return err
		}
	}
	switch {
	case c.engine != "":
		if d.Agent = strings.ToLower(c.engine); c.onlyOMP() && d.Agent != omp.Name {
			return c.Usagef("--preset, --vault and --session-dir are for omp, and not for %s", d.Agent)
		}
		if err := resolve.CheckProvider(l.Preflight.Kit.Agents, d.Agent); err != nil {
			return err
		}
	case c.onlyOMP():
		d.Agent = omp.Name
	default:
		d.Agent = cmp.Or(d.Agent, l.Preflight.Agents()[0])
	}

	l.Request = preflight.Request{Dials: d, In: c.in, Args: c.forwarded, Unchecked: c.unchecked, Force: c.force}
	l.Filter = render.Text(c.filter)
	l.All, l.Colour = c.all, cli.ColourAllowed()
	for _, flag := range [][2]string{{"--preset", c.preset}, {"--vault", c.vault}} {
		if flag[1] != "" {
			l.Preflight.Flags = append(l.Preflight.Flags, flag[:]...)
		}
	}
	if c.dryRun {
		l.Pretend, l.Preflight.Flags = "dry run", append(l.Preflight.Flags, "--dry-run")
	}
	return nil
}

// onlyOMP reports whether a flag was given that no other agent has a use for.
func (c *command) onlyOMP() bool {
	return c.preset != "" || c.vault != "" || c.Selector.SessionDir != ""
}
