package claude

import (
	"path/filepath"
	"regexp"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"ompkit/internal/agent"
	"ompkit/internal/sys/files"
)

// Command gives a background job no ID, since Claude would ignore that.
func (a Agent) Command(request agent.Request) (agent.Invocation, error) {
	if request.Session != nil {
		return a.Plain.Command(request)
	}
	var own []string
	if request.Background {
		own = []string{"--bg"}
	}
	if !request.Background && !a.AsksForBackground(request.Args) {
		return a.Start(request, own)
	}
	request.ID = ""
	call, err := a.Start(request, own)
	call.NewID = ""
	return call, err
}

// AsksForBackground looks for either spelling of the flag.
func (a Agent) AsksForBackground(args []string) bool {
	return a.Grammar().Parse(args).Has("--bg", "--background")
}

var backgrounded = regexp.MustCompile(`backgrounded · ([[:xdigit:]]+)`)

// ReadJob takes the session's ID from the job's state. That file has the prompt too, of which nothing is taken.
func (Agent) ReadJob(root, output string) (job, session string) {
	match := backgrounded.FindStringSubmatch(ansi.Strip(output))
	if match == nil {
		return "", ""
	}
	const maxState = 8 << 20
	state, _ := files.ReadText(filepath.Join(root, "jobs", match[1], "state.json"), maxState)
	return match[1], gjson.Get(state, "sessionId").Str
}

// AttachArgs returns the arguments that attach to a job, which also start it again if it has stopped.
func (Agent) AttachArgs(job string) []string { return []string{"attach", job} }

// ListJobsArgs returns the arguments that open Claude's own screen of jobs.
func (Agent) ListJobsArgs() []string { return []string{"agents"} }
