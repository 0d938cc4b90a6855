package claude

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"ompkit/internal/agent"
	"ompkit/internal/metadata"
	"ompkit/internal/process"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// Witness reads the file that each Claude keeps under its process ID. That outlives a kill, so the process's start has to agree.
func (a Agent) Witness(set *roots.Set, _ map[string]bool) agent.Witness {
	homes := map[string]map[string]session.Life{}
	for _, home := range set.Homes(a.Name()) {
		entries, err := os.ReadDir(filepath.Join(home, "sessions"))
		if err != nil { // an older Claude keeps none
			continue
		}
		homes[home] = map[string]session.Life{}
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".json" { // beside each lies a key
				continue
			}
			const maxSize = 64 << 10
			text, _ := set.Trust.ReadText(filepath.Join(home, "sessions", entry.Name()), maxSize)
			if id := gjson.Get(text, "sessionId").Str; homes[home][id].Running != session.Running {
				homes[home][id] = lifeOf(gjson.Parse(text))
			}
		}
	}
	return func(s *session.Session) session.Life {
		return agent.Strongest(s, func(home string) session.Life {
			life, named := homes[home][s.ID]
			_, unreadable := homes[home][""] // as one is while it is rewritten
			if homes[home] != nil && !named && !unreadable {
				life.Running = session.Stopped
			}
			return life
		})
	}
}

func lifeOf(file gjson.Result) (life session.Life) {
	ours, _ := os.Readlink("/proc/self/ns/pid")
	domain, start := file.Get("pidDomain").Str, file.Get("procStart").String()
	switch {
	case runtime.GOOS != "linux" || start == "" || domain != "" && !strings.HasSuffix(domain, ours): // its process is out of sight
	case strings.HasSuffix(process.StartOf(int(file.Get("pid").Int())), ":"+start):
		if life.Running = session.Running; metadata.ValidID(file.Get("jobId").Str) {
			life.Job = file.Get("jobId").Str
		}
	default:
		life.Running = session.Stopped
	}
	return life
}
