package login

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"ompkit/internal/sys/child"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
)

// The shell gets these descriptors. Bash closes all below 20 at a login, and start-up files use the lowest ones.
const (
	reportDescriptor = 27
	scriptDescriptor = 28
	firstExtra       = 3
)

var (
	errEnded = errors.New("ends before it runs a command")
	errSlow  = fmt.Errorf("has not got through its start-up files in %v", patience)
)

// shell is one to be asked. Its argv has neither -i nor a command.
type shell struct {
	argv    []string
	env     variables
	daemons Daemons
}

// ask runs the shell until it has reported, and then ends it together with what it has started.
func (s shell) ask(ctx context.Context) (*report, error) {
	reports, reportTo, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer reports.Close()
	defer reportTo.Close()
	var stderr child.CappedBuffer
	keepOrphans(true)
	defer keepOrphans(false)
	cmd, err := s.start(reportTo, &stderr)
	if err != nil {
		return nil, fmt.Errorf("cannot be started: %s", files.Cause(err))
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = cmd.Wait() // The status is in ProcessState.
		// A background job may hold the pipe open, so it is an empty line that tells the reader of the end.
		_, _ = reportTo.WriteString("\n")
	}()

	defer context.AfterFunc(ctx, func() { reports.Close() })()
	found, err := readReport(reports)
	reports.Close()
	_ = cmd.Process.Kill() // A shell that is killed saves no history, and runs no logout file.
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGHUP)
	<-ended
	endOrphans(cmd.Process.Pid, s.daemons)

	switch {
	case err != nil && ctx.Err() != nil:
		return nil, errSlow
	case errors.Is(err, errEnded):
		return nil, fmt.Errorf("%w (%s)", err, lastWords(stderr.String(), cmd.ProcessState))
	}
	return found, err
}

// start runs the shell as an interactive one, in a session of its own, where it has no terminal to ask anything on.
func (s shell) start(reportTo *os.File, stderr *child.CappedBuffer) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	extra := make([]*os.File, scriptDescriptor-firstExtra+1)
	extra[reportDescriptor-firstExtra] = reportTo
	command := "exec " + reporter(self, asked)
	args := []string{"-i", "-c", command}
	if filepath.Base(s.argv[0]) == "bash" {
		// Bash gets a script, since many a .bashrc hands over to fish only if there is no -c.
		script, err := pipeWith("unset HISTFILE; " + command + "\n")
		if err != nil {
			return nil, err
		}
		defer script.Close()
		extra[scriptDescriptor-firstExtra] = script
		args = []string{"-i", fmt.Sprint("/dev/fd/", scriptDescriptor)}
	}
	// The empty lines answer any prompts as Enter would. The command is for a shell that has taken this one's place,
	// and its leading space keeps it out of the history of one that is interactive even without a terminal.
	const maxPrompts = 32
	stdin, err := pipeWith(strings.Repeat("\n", maxPrompts) + " " + reporter(self, handedOver) + "\n")
	if err != nil {
		return nil, err
	}
	defer stdin.Close()

	cmd := exec.Command(s.argv[0], slices.Concat(s.argv[1:], args)...)
	cmd.Env = s.env.entries()
	cmd.Stdin = stdin
	cmd.Stderr = stderr
	cmd.ExtraFiles = extra
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = 100 * time.Millisecond // A daemon may hold on to stderr.
	return cmd, cmd.Start()
}

// pipeWith returns a pipe from which a text can be read. The text must be short enough to fit into it.
func pipeWith(text string) (*os.File, error) {
	out, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	_, err = in.WriteString(text)
	return out, err
}

// alwaysSaid matches what a shell says of having no terminal, and as it exits.
var alwaysSaid = regexp.MustCompile(`job control|terminal process group|^(exit|logout|)$`)

// lastWords returns the last thing of note that a shell has said, or else how it has ended.
func lastWords(stderr string, state *os.ProcessState) string {
	const maxLength = 120
	words := state.String()
	for line := range strings.Lines(stderr) {
		line = strings.TrimSpace(line)
		if !alwaysSaid.MatchString(line) {
			words = line
		}
	}
	return printable.Clip(words, maxLength)
}
