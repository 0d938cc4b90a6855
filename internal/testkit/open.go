package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ompkit/internal/sys/printable"
)

// Holding returns the command line on which one of the scripts' stand-ins has the session open, with the proof that
// its agent leaves on Linux. The session need have no file. Once it is ready, the process writes its ID to a file.
func (s Session) Holding(standIn, home, ready string, args ...string) []string {
	file := printable.Shell(s.Path(home))
	steps := []string{fmt.Sprintf(`[ ! -e %s ] || exec 8>>%[1]s`, file)}
	var ahead []string
	switch s.Agent {
	case "claude":
		status := printable.Shell(fmt.Sprintf(`"sessionId":%s,"cwd":%s,"status":"idle"}`, quote(s.ID), quote(s.Cwd)))
		const own = `'{"pid":'$$',"procStart":"'$(cut -d ' ' -f 22 /proc/$$/stat)'",'`
		dir := printable.Shell(makeDir(home, "sessions"))
		steps = []string{fmt.Sprintf(`echo %s%s >%s/$$.json`, own, status, dir)}
	case "codex":
		ahead = []string{"flock", "--no-fork", filepath.Join(makeDir(home, "thread-writer-locks"), s.ID+".lock")}
	case "omp":
		// A breadcrumb counts only if it is newer than its process, and the file system's clock is coarse.
		crumb := printable.Shell(makeDir(home, "terminal-sessions")) + "/$(tty | cut -c 6- | tr / -)"
		const format = `[ ! -t 0 ] || { printf '%%s\n' %s %s >%s; touch -d "$(date -Ins)" %[3]s; }`
		steps = append(steps, fmt.Sprintf(format, printable.Shell(s.Cwd), file, crumb))
	default:
		steps = nil
	}
	never := printable.Shell(ready + ".never")
	steps = append(steps, "mkfifo "+never, "echo $$ >"+printable.Shell(ready), "read -r _ <"+never)

	variables := []string{"WORK=" + filepath.Dir(ready), "AGENT_DOES=" + strings.Join(steps, "\n")}
	return slices.Concat(ahead, []string{"env"}, variables, []string{standIn}, args)
}

func makeDir(home, name string) string {
	dir := filepath.Join(home, name)
	_ = os.MkdirAll(dir, 0o777) // The process fails without it.
	return dir
}

// Tell rewrites in place the status file of the Claude that has a process ID.
func Tell(home string, pid int, status, waitingFor string) error {
	path := filepath.Join(home, "sessions", fmt.Sprint(pid, ".json"))
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	start, _, _ := strings.Cut(string(text), `"status":`)
	const format = `%s"status":%s,"waitingFor":%s,"statusUpdatedAt":%d}`
	text = fmt.Appendf(nil, format, start, quote(status), quote(waitingFor), time.Now().UnixMilli())
	return os.WriteFile(path, text, 0o666)
}
