package login

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"

	"ompkit/internal/remote/protocol"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/process"
)

// A shell has this program report with one of these words behind protocol.ServeFlag.
const (
	// asked is for the shell that was asked.
	asked = "environment"
	// handedOver is for another shell, which a start-up file has started and which has read the command from stdin.
	handedOver = "environment-of-parent"
)

// report is one line of JSON on a descriptor of its own, so nothing that a start-up file prints can be taken for it.
// Its texts are bytes, since they need not be UTF-8.
type report struct {
	Variables [][]byte
	Umask     int
	Limits    limits
	// Shell is the command line of the shell that was handed over to, if there is one.
	Shell [][]byte
}

// impose gives this process what a child inherits other than variables.
func (r *report) impose() {
	syscall.Umask(r.Umask)
	r.Limits.impose()
}

// reporter returns the command with which a shell has this program call Report.
func reporter(self, word string) string { return printable.ForShell(self, protocol.ServeFlag, word) }

// Report tells the process that is in Enter of this one's environment.
func Report(word string) error {
	misuse := exit.Errorf(exit.Usage, "%s is for another ompkit to use, over ssh", protocol.ServeFlag)
	found := report{Variables: bytesOf(os.Environ()), Umask: syscall.Umask(0), Limits: inheritedLimits()}
	switch word {
	case asked:
	case handedOver:
		argv, err := parentCommand()
		if err != nil {
			return err
		}
		found.Shell = bytesOf(argv)
	default:
		return misuse
	}
	line, err := json.Marshal(&found)
	if err != nil {
		return err
	}
	_, err = os.NewFile(reportDescriptor, "report").Write(append(line, '\n'))
	if err != nil {
		return misuse
	}
	if word == handedOver {
		time.Sleep(patience) // Both are ended meanwhile, so that shell does not get to save its history.
	}
	return nil
}

// parentCommand returns the program and the arguments of the process that has started this one.
func parentCommand() ([]string, error) {
	parent, _ := process.Lookup(os.Getppid())
	program, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", parent.PID))
	if err != nil { // Only Linux has that link.
		program, err = exec.LookPath(parent.Name)
	}
	return append([]string{program}, parent.Args()...), err
}

// readReport returns errEnded for a line that is no report.
func readReport(from io.Reader) (*report, error) {
	const maxSize = 16 << 20
	line, err := bufio.NewReader(io.LimitReader(from, maxSize)).ReadBytes('\n')
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("has more than %d MiB of variables", maxSize>>20)
	}
	if err != nil {
		return nil, err
	}
	var found report
	if json.Unmarshal(line, &found) != nil || len(found.Variables) == 0 {
		return nil, errEnded
	}
	return &found, nil
}

func bytesOf(texts []string) (all [][]byte) {
	for _, text := range texts {
		all = append(all, []byte(text))
	}
	return all
}

func texts(all [][]byte) (texts []string) {
	for _, bytes := range all {
		texts = append(texts, string(bytes))
	}
	return texts
}
