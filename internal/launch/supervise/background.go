package supervise

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"ompkit/internal/launch/records"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

var backgrounded = regexp.MustCompile(`backgrounded · ([[:xdigit:]]+)`)

// Background runs claude --bg, which returns once its daemon has the session. Nothing of ours
// sees that end, so the record is left with neither an end nor a process.
func (j *Job) Background() error {
	var output bytes.Buffer
	status, err := child.Run(j.Command, child.Streams{Out: io.MultiWriter(&output, os.Stderr), Err: os.Stderr})
	if err != nil || status != exit.OK {
		return j.Fail(cmp.Or(err, exit.Quietly(status)))
	}
	var job, id string
	if match := backgrounded.FindStringSubmatch(ansi.Strip(output.String())); match != nil {
		// This file has the prompt too, of which nothing is taken.
		const maxState = 8 << 20
		state, _ := files.ReadText(filepath.Join(string(j.Record.Root), "jobs", match[1], "state.json"), maxState)
		job, id = match[1], gjson.Get(state, "sessionId").Str
	}
	j.Update(func(r *records.Record) {
		r.PID, r.PIDStart = nil, ""
		r.HostHandle, r.HostSessionID = records.Word(job), records.Word(id)
	})
	return nil
}
