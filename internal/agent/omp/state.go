package omp

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ompkit/internal/agent"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/process"
)

func (e evidence) openingOf(crumb breadcrumb, running process.Info) agent.Opening {
	opening := agent.Opening{
		Agent: Name, Files: []string{crumb.file}, Cwd: crumb.cwd, Process: running, Began: running.Started,
	}
	if session.ValidID(crumb.id) {
		opening.ID = crumb.id
	}
	// Without a descriptor, the process has not appended to the file since it came to it or last rewrote it.
	if e.written[crumb.file] == 0 {
		opening.Switched = crumb.written
	}
	for _, root := range e.set.Readable(Name) {
		if files.Within(root.Dir, crumb.file) {
			opening.Root = root
			break
		}
	}
	opening.IsGuess = opening.Root == nil // A symlink may lead there from a root.
	return opening
}

// Openings returns one for each breadcrumb that is proof, and one for each other file that is being written.
func (e evidence) Openings() []agent.Opening {
	isNamed := func(written agent.Opening) bool {
		return slices.ContainsFunc(e.named, func(named agent.Opening) bool {
			return named.Files[0] == written.Files[0] && process.DescendsFrom(written.Process.PID, named.Process.PID)
		})
	}
	openings := slices.Concat(e.named, slices.DeleteFunc(agent.WrittenIn(e.set, Name, e.written), isNamed))
	for i := range openings {
		openings[i].IsScripted = e.grammar.Parse(openings[i].Process.Args()).Has(headlessFlags...)
	}
	return openings
}

// Places returns the directories of the breadcrumbs, and those of the OMPs' terminals, which are rewritten in place.
func (e evidence) Places() []string {
	places := slices.Clone(e.crumbs.allDirs)
	for terminal := range e.onTerminal {
		for _, dir := range e.crumbs.dirs {
			places = append(places, filepath.Join(dir, breadcrumbName(terminal)))
		}
	}
	return places
}

// Observe asks the title where the records can be behind: before there is a file, and once a turn seems to be over.
// A title that asks for attention proves nothing, since it stays until an approved tool has ended.
func (Agent) Observe(seen agent.Seen) status.Status {
	recorded := seen.Recorded
	if recorded.State.InTurn() {
		return recorded
	}
	switch markOf(seen.Title()) {
	case "":
		return recorded
	case ">":
		if !seen.HasFile {
			return status.Status{State: status.Idle, Since: seen.Switched}
		}
		return recorded
	case "!":
		return status.Status{State: status.Calling}
	}
	return status.Status{State: status.Working}
}

// markOf returns the one character by which a title such as "π > shop" shows the state, or "".
func markOf(title string) string {
	rest, isOMPs := strings.CutPrefix(title, "π ")
	mark, _, _ := strings.Cut(rest, " ")
	// The dash is how pi's title goes on.
	if !isOMPs || utf8.RuneCountInString(mark) != 1 || mark == "-" {
		return ""
	}
	return mark
}
