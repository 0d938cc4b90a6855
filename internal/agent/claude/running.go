package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/process"
)

type evidence struct {
	set *roots.Set
	// files are those that each Claude keeps under its process ID, by home. A home of an older Claude has no entry.
	files map[string][]statusFile
	// jobs has the directory of each background job, which is named after the start of its session's ID.
	jobs map[string]bool
}

// statusFile is what one Claude has noted about itself.
type statusFile struct {
	// session is "" while the file is being rewritten.
	session string
	pid     int
	life    session.Life
	cwd     string
	told    status.Status
	// isOnTerminal says that the process is no background job, no script and no editor's.
	isOnTerminal bool
	// isSpare says that the process only stands by for a job to come.
	isSpare bool
	// isTorn says that the file could not be read, so that pid is only what its name says.
	isTorn bool
}

// Gather reads each home's status files and lists its jobs. A status file outlives a Claude that is killed,
// so it counts only if its process started at the time that it notes.
func (a Agent) Gather(set *roots.Set, _ process.Table) agent.Evidence {
	e := evidence{set: set, files: a.statusFiles(set), jobs: map[string]bool{}}
	for _, home := range set.Homes(a.Name()) {
		jobs, _ := os.ReadDir(filepath.Join(home, "jobs"))
		for _, job := range jobs {
			e.jobs[filepath.Join(home, "jobs", job.Name())] = true
		}
	}
	return e
}

func (a Agent) statusFiles(set *roots.Set) map[string][]statusFile {
	byHome := map[string][]statusFile{}
	for _, home := range set.Homes(a.Name()) {
		entries, err := os.ReadDir(filepath.Join(home, "sessions"))
		if err != nil {
			continue
		}
		byHome[home] = []statusFile{}
		for _, entry := range entries {
			// Keys lie beside the status files, and must never be opened.
			digits, isJSON := strings.CutSuffix(entry.Name(), ".json")
			if pid, err := strconv.ParseUint(digits, 10, 31); isJSON && err == nil {
				file := readStatus(&set.Trust, filepath.Join(home, "sessions", entry.Name()), int(pid))
				byHome[home] = append(byHome[home], file)
			}
		}
	}
	return byHome
}

// Life also names the job of a session that is not running, since to attach to a job starts it again.
func (e evidence) Life(s *session.Session) session.Life {
	life := e.lifeOfProcess(s)
	const jobIDLength = 8
	job := s.ID[:min(len(s.ID), jobIDLength)]
	if life.Running != session.Yes && len(e.jobs) > 0 && e.jobs[filepath.Join(s.Root().Home, "jobs", job)] {
		life.Job = job
	}
	return life
}

func (e evidence) lifeOfProcess(s *session.Session) session.Life {
	return agent.LifeInHomes(s, func(home string) (life session.Life) {
		if e.files[home] != nil {
			life.Running = session.No
		}
		for _, file := range e.files[home] {
			switch {
			case file.session == s.ID && file.life.Running == session.Yes:
				return file.life
			case file.session == "", file.session == s.ID && file.life.Running == session.Unknown:
				life.Running = session.Unknown
			}
		}
		return life
	})
}

// Left goes by the file of the claim's own Claude, which follows /clear and /resume.
func (e evidence) Left(claim *claims.Claim, s *session.Session) bool {
	elsewhere := func(file statusFile) bool {
		return file.life.Running == session.Yes && file.session != "" && claim.Covers(file.pid)
	}
	// A file that cannot be read may be that of the claim's Claude. A file that names another session
	// could then belong to a second Claude, which the first has started.
	if e.Life(s).Running != session.No {
		return false
	}
	return slices.ContainsFunc(s.Roots, func(root *roots.Root) bool {
		return slices.ContainsFunc(e.files[root.Home], elsewhere)
	})
}

// readStatus tries again for a moment if the file is half written, since Claude rewrites it in place.
func readStatus(trust *roots.Trust, path string, pid int) statusFile {
	const maxSize, attempts, pause = 64 << 10, 4, 5 * time.Millisecond
	for range attempts {
		text, err := trust.ReadText(path, maxSize)
		if gjson.Valid(text) {
			return parseStatus(gjson.Parse(text))
		}
		if err != nil || process.StartOf(pid) == "" {
			return statusFile{}
		}
		time.Sleep(pause)
	}
	return statusFile{pid: pid, isTorn: true}
}

func parseStatus(file gjson.Result) statusFile {
	noted := statusFile{
		session: file.Get("sessionId").Str, pid: int(file.Get("pid").Int()), cwd: file.Get("cwd").Str, told: told(file),
		isSpare: file.Get("spare").Bool(),
	}
	kind := cmp.Or(file.Get("kind").Str, "interactive")
	noted.isOnTerminal = kind == "interactive" && cmp.Or(file.Get("entrypoint").Str, "cli") == "cli"
	noted.life.Running = livenessOf(noted.pid, file.Get("procStart").String(), file.Get("pidDomain").Str)
	if job := file.Get("jobId").Str; noted.life.Running == session.Yes && session.ValidID(job) {
		noted.life.Job = job
	}
	return noted
}

// livenessOf checks a process against the start that Claude has noted. On Linux that is in ticks since
// the boot, and on macOS it is as ps prints it.
func livenessOf(pid int, start, domain string) session.Answer {
	_, namespace, _ := strings.Cut(process.Domain(), ":")
	inOtherDomain := domain != "" && (!strings.HasPrefix(domain, runtime.GOOS) || !strings.HasSuffix(domain, namespace))
	printed, err := time.Parse(time.ANSIC, strings.TrimSpace(start))
	isPrinted := err == nil
	if start == "" || inOtherDomain || (!isPrinted && runtime.GOOS != "linux") {
		return session.Unknown
	}
	info, running := process.Lookup(pid)
	if !running {
		return session.No
	}
	const rounding = 2 * time.Second // The time that ps prints has only whole seconds.
	sameTicks := strings.HasSuffix(info.Start, ":"+start)
	sameTime := isPrinted && info.Started.Sub(printed).Abs() < rounding
	if sameTicks || sameTime {
		return session.Yes
	}
	return session.No
}
