package claude

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/sys/process"
)

type witness struct {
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
}

// Witness reads each home's status files and lists its jobs. A status file outlives a Claude that is killed,
// so it counts only if its process started at the time that it notes.
func (a Agent) Witness(set *roots.Set, _ map[string]bool) agent.Witness {
	w := witness{files: map[string][]statusFile{}, jobs: map[string]bool{}}
	for _, home := range set.Homes(a.Name()) {
		jobs, _ := os.ReadDir(filepath.Join(home, "jobs"))
		for _, job := range jobs {
			w.jobs[filepath.Join(home, "jobs", job.Name())] = true
		}
		entries, err := os.ReadDir(filepath.Join(home, "sessions"))
		if err != nil {
			continue
		}
		w.files[home] = []statusFile{}
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".json" { // A key lies beside each status file.
				continue
			}
			const maxSize = 64 << 10
			text, _ := set.Trust.ReadText(filepath.Join(home, "sessions", entry.Name()), maxSize)
			w.files[home] = append(w.files[home], parseStatus(gjson.Parse(text)))
		}
	}
	return w
}

// Life also names the job of a session that is not running, since to attach to a job starts it again.
func (w witness) Life(s *session.Session) session.Life {
	life := w.lifeOfProcess(s)
	const jobIDLength = 8
	job := s.ID[:min(len(s.ID), jobIDLength)]
	if life.Running != session.Yes && len(w.jobs) > 0 && w.jobs[filepath.Join(s.Root().Home, "jobs", job)] {
		life.Job = job
	}
	return life
}

func (w witness) lifeOfProcess(s *session.Session) session.Life {
	return agent.Strongest(s, func(home string) (life session.Life) {
		if w.files[home] != nil {
			life.Running = session.No
		}
		for _, file := range w.files[home] {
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
func (w witness) Left(claim *claims.Claim, s *session.Session) bool {
	elsewhere := func(file statusFile) bool {
		return file.life.Running == session.Yes && file.session != "" && claim.Covers(file.pid)
	}
	// A file that cannot be read may be that of the claim's Claude. A file that names another session
	// could then belong to a second Claude, which the first has started.
	if w.Life(s).Running != session.No {
		return false
	}
	return slices.ContainsFunc(s.Roots, func(root *roots.Root) bool {
		return slices.ContainsFunc(w.files[root.Home], elsewhere)
	})
}

func parseStatus(file gjson.Result) statusFile {
	status := statusFile{session: file.Get("sessionId").Str, pid: int(file.Get("pid").Int())}
	status.life.Running = livenessOf(status.pid, file.Get("procStart").String(), file.Get("pidDomain").Str)
	if job := file.Get("jobId").Str; status.life.Running == session.Yes && session.ValidID(job) {
		status.life.Job = job
	}
	return status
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
