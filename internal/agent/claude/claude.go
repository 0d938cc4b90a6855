// Package claude adds to Claude Code's adapter what is logic rather than format: the directory
// of a moved session, the proof that one is running, and the background mode.
package claude

import (
	"path/filepath"
	"strings"
	"unicode/utf16"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/store"
	"ompkit/internal/store/logfile"
)

// Name is the name of Claude Code's adapter.
const Name = "claude"

// Agent is Claude Code.
type Agent struct{ agent.Plain }

// Title is "Claude".
func (Agent) Title() string { return "Claude" }

// Store returns the adapter's files, with what refine knows of them.
func (a Agent) Store() store.Store { return &logfile.Store{Spec: a.Spec, Refine: a.refine} }

var (
	latestCwd   = []adapter.Source{{In: adapter.Tail, Path: "cwd"}}
	continuedAt = timeOfLatest("continued-in")
	repliedAt   = timeOfLatest("assistant")
)

// timeOfLatest returns the source for the time of the last record of a type.
func timeOfLatest(recordType string) []adapter.Source {
	return []adapter.Source{{In: adapter.Tail, Where: adapter.OfType(recordType), Path: "timestamp"}}
}

// refine looks further back for the record of a /cd, which one long turn can
// push out of the part that is normally read. The sign is a session that is
// neither filed under the directory found nor still at work there.
//
// It also forgets a successor once the session has had a turn of its own since, which the successor lacks.
func (a Agent) refine(file *logfile.File, found *store.Metadata) {
	if filedElsewhere(file.Path, found.Cwd) && file.Text(latestCwd, logfile.Near) != found.Cwd {
		found.Cwd = file.Text(a.Spec.Metadata.Cwd, logfile.Far)
	}
	if found.ContinuedIn != "" && file.Time(repliedAt) > file.Time(continuedAt) {
		found.ContinuedIn = ""
	}
}

// filedElsewhere reports whether path is in the project that Claude would make for a directory other than dir.
func filedElsewhere(path, dir string) bool {
	const maxName = 200 // Claude cuts a longer name here, and adds a hash.
	name := projectName(dir)
	project := filepath.Base(filepath.Dir(path))
	own := project == name || (len(name) > maxName && strings.HasPrefix(project, name[:maxName]))
	return !own && project[0] == '-' // Any other name was chosen by the user.
}

// projectName returns the name under which Claude files the sessions of a directory, unless that is too long.
func projectName(dir string) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z' || '0' <= unit && unit <= '9' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	return string(name)
}
