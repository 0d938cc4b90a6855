package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/tomldoc"
)

// These two words of --on are no machine's name.
const (
	ThisMachine = "here"
	AllMachines = "all"
)

// Machine is one [machines.NAME] table.
type Machine struct {
	// SSH is a destination for the user's own ssh.
	SSH string
	// Bin is a directory of that machine's, and so is left as it was written.
	Bin string
}

// MachineNames returns the names of the other machines, in order.
func (c *Config) MachineNames() []string { return slices.Sorted(maps.Keys(c.Machines)) }

// machines returns the [machines] table with its keys in lower case, and with each destination filled in.
func (n normalizer) machines(written map[string]Machine) (map[string]Machine, error) {
	machines := map[string]Machine{}
	for _, spelling := range slices.Sorted(maps.Keys(written)) {
		name := strings.ToLower(spelling)
		machine := written[spelling]
		machine.SSH = cmp.Or(strings.TrimSpace(machine.SSH), spelling)
		key := tomldoc.Key{"machines", spelling}
		_, isTaken := machines[name]
		switch {
		case name == ThisMachine || name == AllMachines:
			return nil, n.doc.Errorf(key, "--on has another meaning for %q; give the machine another name", name)
		case !isOneWord(name) || strings.ContainsAny(name, ",:/"):
			return nil, n.doc.Errorf(key, "the name %q must be one word, with no comma, colon or slash", spelling)
		case isTaken:
			return nil, n.doc.Errorf(key, "%s is there twice, since letter case does not count; keep one", name)
		case !isOneWord(machine.SSH):
			return nil, n.doc.Errorf(append(key, "ssh"),
				"ssh must be one destination, such as me@devbox; put a port or a key in ~/.ssh/config")
		case machine.Bin != "" && !filepath.IsAbs(machine.Bin) && !environ.HasTilde(machine.Bin):
			return nil, n.doc.Errorf(append(key, "bin"), "bin %q must start with / or ~/", machine.Bin)
		}
		machines[name] = machine
	}
	return machines, nil
}

// isOneWord reports whether a text could be neither a flag nor several arguments.
func isOneWord(text string) bool {
	isBlank := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	return text != "" && text[0] != '-' && !strings.ContainsFunc(text, isBlank)
}
