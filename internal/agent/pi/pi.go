// Package pi adds to pi's adapter the two ways in which a launch can learn its session, of which pi tells nothing.
package pi

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ompkit/internal/agent"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// Name is the name of pi's adapter.
const Name = "pi"

// Agent is pi.
type Agent struct{ agent.Plain }

// Command chooses the file of a new session that needs to be known, and has a fork made beside its parent.
func (a Agent) Command(request agent.Request) (agent.Invocation, error) {
	switch {
	case request.Session == nil && request.NeedsProof && !request.Task.Headless:
		file := newFile(request)
		call, err := a.Start(request, []string{"--session", file})
		call.Clue = agent.Clue{File: file}
		return call, err
	case !request.Fork:
		return a.Plain.Command(request)
	}
	call, err := a.Plain.Command(request)
	if err != nil {
		return call, err
	}
	call.Argv = slices.Insert(call.Argv, 1, "--session-dir", filepath.Dir(request.Session.Path))
	call.Clue = agent.Clue{Parent: request.Session.Path}
	return call, nil
}

// newFile returns a path that no file has, in the directory in which pi would put the session.
// The name has no underscore, behind which the session's ID would be expected.
func newFile(request agent.Request) string {
	dir := request.Into.Dir
	if request.Into.Home != "" {
		encode := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace
		dir = filepath.Join(dir, "--"+encode(strings.TrimPrefix(request.Dir, "/"))+"--")
	}
	return filepath.Join(dir, "code-"+request.ID+".jsonl")
}

// WatchClue reads the header of the file that was chosen, or of the only new file that names the parent.
func (a Agent) WatchClue(clue agent.Clue) func() string {
	if clue.Parent == "" {
		return func() string { return header(clue.File).Get("id").Str }
	}
	return a.Plain.WatchClue(clue)
}

// header returns a file's first record, once that is whole.
func header(path string) gjson.Result {
	file, info, err := files.Open(path)
	if err != nil {
		return gjson.Result{}
	}
	defer file.Close()
	var records jsonl.Reader
	records.Reset(file, info.Size())
	for first := range records.Forward(1) {
		if records.Valid(first) {
			return gjson.Parse(string(first.Bytes))
		}
	}
	return gjson.Result{}
}
