package main

import (
	"cmp"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/agent/omp"
	"ompkit/internal/cli"
	"ompkit/internal/config"
	"ompkit/internal/launch/dials"
	"ompkit/internal/preflight"
	"ompkit/internal/resolve"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/launcher"
)

// open reads the configuration and the remembered dials. It reads no session.
func (c *command) open() error {
	if err := c.openKit(); err != nil {
		return err
	}
	return c.applyFlags()
}

func (c *command) openKit() (err error) {
	if c.kit, err = c.Open(); err != nil {
		return err
	}
	c.remembered, c.dialsFault = dials.Load(c.kit.Env)
	c.launcher = launcher.Launcher{Preflight: preflight.New(c.kit), View: c.kit.View(), List: c.list, Events: c.events}
	return nil
}

// defaultAgent returns the agent of a new session for which no flag names one.
func (c *command) defaultAgent() string {
	if c.onlyOMP() {
		return omp.Name
	}
	c.agentIsRemembered = c.remembered.Agent != ""
	return cmp.Or(c.remembered.Agent, c.launcher.Preflight.Agents()[0])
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
	if c.engine == "" {
		d.Agent = c.defaultAgent()
	} else {
		if d.Agent = strings.ToLower(c.engine); c.onlyOMP() && d.Agent != omp.Name {
			return c.Usagef("--preset, --vault and --session-dir are for omp, and not for %s", d.Agent)
		}
		if err := resolve.CheckAgent(l.Preflight.Kit.Agents, d.Agent); err != nil {
			return err
		}
	}

	l.Request = preflight.Request{Dials: d, In: c.in, Args: c.forwarded, DryRun: c.dryRun, Allowed: c.allowed}
	l.Request.Running = c.force
	l.Request.Continued = c.force
	l.Filter = printable.Text(c.filter)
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
